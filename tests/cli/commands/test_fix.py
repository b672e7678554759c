"""The command `fix`, and the same in the API."""

import pytest

from jetfleet import ConfirmationNeededError
from tests.support.sshd import PASSWORD


def test_a_failed_sync_names_the_command_that_fixes_it(jetfleet, bench, host):
    host.wrap_trtexec(f"[ -e {host.root}/jetfleet.swap ] || kill -9 $$")
    bench.fleet([host], "net")
    said = jetfleet("sync", status=1).err
    build = bench.store.builds.all()[0].short_id
    assert f"Add 4 GB of swap and retry: `jetfleet fix {build} --with swap`" in said
    listed = jetfleet("fix", build, "--list", "--json").json
    assert [each["name"] for each in listed] == ["swap", "stop-desktop", "retry"]
    assert listed[0].keys() == {"name", "label", "effect", "boards", "other_boards"}
    assert "The choices are swap" in jetfleet("fix", build, "--with", "use-gpu", status=2).err
    assert "sudo" in jetfleet("fix", build, status=1).err and not bench.store.setups.all()
    [again] = jetfleet("fix", build, "--password-stdin", "--json", stdin=PASSWORD).json
    assert again["state"] == "ready" and bench.api.fixes(build) == []


def test_a_new_version_needs_consent_and_twins_build_it_once(bench, make_host):
    hosts = [make_host(), make_host()]
    for host in hosts:
        host.wrap_trtexec(
            '[[ "$*" != *--fp16* ]] || { echo "[E] Weights are outside of fp16 range"; exit 1; }'
        )
    bench.fleet(hosts, "net")
    [failed] = bench.sync().builds
    with pytest.raises(ConfirmationNeededError, match=r"The engine of net on n\d"):
        bench.api.fix(failed)
    result = bench.api.fix(failed, confirm=True)
    assert (result.ok, result.fix.label) == (True, "Build as FP32 and retry")
    assert [build.origin for build in bench.store.builds.all()] == ["reused", "built", "built"]
