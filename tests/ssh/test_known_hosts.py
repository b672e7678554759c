import subprocess

import pytest

from jetfleet.ssh.known_hosts import look_up
from tests.support.sshd import make_key, public_key


@pytest.mark.parametrize("name", ["nano", "[nano]:2222", "nx.lab", "bad.lab", "n", "other", "[a.lab]:2222"])
@pytest.mark.parametrize("hashed", [False, True])
def test_names_match_as_in_openssh(tmp_path, name, hashed):
    key, path = public_key(make_key(tmp_path / "key")), tmp_path / "known_hosts"
    path.write_text(f"# nano\n\nNano,alias {key} comment\n[nano]:2222 {key}\n*.lab,!bad.lab {key}\n")
    if hashed:
        subprocess.run(["ssh-keygen", "-H", "-f", path], check=True, capture_output=True)
    in_openssh = subprocess.run(["ssh-keygen", "-F", name, "-f", path], capture_output=True).returncode == 0
    assert look_up(name, path).trusted == [key] * in_openssh


def test_odd_lines_do_not_spoil_the_rest(tmp_path):
    path = tmp_path / "known_hosts"
    path.write_bytes(
        b"\xef\xbb\xbfnano t A\r\n@cert-authority * t B\n|1|bad t C\n\xff\n@revoked * t D\n#nano t E\n"
    )
    keys = look_up("nano", path)
    assert (keys.trusted, keys.revoked) == (["t A"], ["t D"])
