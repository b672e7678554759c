"""Debian's real sudo for a simulated board, so that commands really run as uid 0.

The board moves into a mount namespace of its own. The accounts, the sudoers file and the setuid program exist
only there, and the machine's root file system is read-only there, except for the temporary folder.
"""

import json
import os
import subprocess
import tempfile

import pytest

from tests.support.board_pythons import TOOLS
from tests.support.sshd import IS_ROOT

_PACKAGE = TOOLS / "sudo"
# Like the imitation, this sudo asks every time, and finds the board's tools through PATH.
_SUDOERS = """Defaults !fqdn, !lecture, !syslog, !pam_session, timestamp_timeout=0
Defaults env_keep += "JETFLEET_ROOT"
root ALL=(ALL:ALL) ALL
{user} ALL=(ALL:ALL) {tag}: ALL
"""
_SET_UP = """
mount -n -t tmpfs -o mode=755 tmpfs /run
mkdir -p /run/board/etc/pam.d /run/board/libexec
cd /run/board
install -m 4750 -g "$GROUP" "$PACKAGE/usr/bin/sudo" sudo
cp -r "$PACKAGE/usr/libexec/sudo" libexec
printf 'root:x:0:0::%s/root:/bin/bash\\n' "$BOARD" | cat - "$BOARD/etc/passwd" >etc/passwd
echo root:x:0: | cat - "$BOARD/etc/group" >etc/group
printf 'root:*:19000:0:99999:7:::\\n%s\\n' "$SHADOW" >etc/shadow
printf %s "$SUDOERS" >etc/sudoers
printf 'auth required pam_unix.so nodelay\\naccount required pam_unix.so\\n' >etc/pam.d/sudo
touch etc/sudo.conf
chmod 440 etc/shadow etc/sudoers
mount -n -t overlay -o lowerdir=/run/board/etc:/etc overlay /etc
mount -n -t overlay -o lowerdir=/run/board/libexec:/usr/libexec overlay /usr/libexec
mount -n --rbind "$TEMPORARY" "$TEMPORARY"
mount -n -o remount,bind,ro /
echo ready
exec cat
"""


def give_real_sudo(host):
    """Replaces the board's imitated sudo until it is reflashed, and restarts the board.

    sudo takes the password that the imitation takes now. File systems that the test mounts later do not
    reach the board. `host.root_folder` makes a folder that only root can write.
    """
    if not IS_ROOT:
        pytest.skip("a real sudo needs the tests to run as root")
    assert _PACKAGE.is_dir(), "run scripts/test once: it unpacks sudo"
    sudo = host.root / "usr/bin/sudo"
    if sudo.is_symlink():
        return
    namespace = _make_namespace(host)
    host.close()
    host.mount_namespace = namespace
    host.root_folder("root")
    sudo.unlink()
    sudo.symlink_to("/run/board/sudo")
    host.start()


def _make_namespace(host):
    user, _, _, group, *_ = host.read("etc/passwd").split(":")
    password = json.loads(host.read("etc/simulation.json"))["password"]
    hashing = ["openssl", "passwd", "-6", "-stdin"]
    hashed = subprocess.check_output(hashing, input=password.encode()).decode().strip() if password else "*"
    variables = {
        "PATH": os.defpath,
        "BOARD": host.root,
        "GROUP": group,
        "PACKAGE": _PACKAGE,
        "SHADOW": f"{user}:{hashed}:19000:0:99999:7:::",
        "SUDOERS": _SUDOERS.format(user=user, tag="PASSWD" if password else "NOPASSWD"),
        "TEMPORARY": tempfile.gettempdir(),
    }
    command = ["unshare", "--mount", "--propagation=private", "sh", "-ec", _SET_UP]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=variables, umask=0o022, text=True, **pipes) as process:
        if not process.stdout.readline():
            pytest.skip(f"a real sudo needs a mount namespace and overlayfs: {process.stderr.read().strip()}")
        return open(f"/proc/{process.pid}/ns/mnt", "rb")
