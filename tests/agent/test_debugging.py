"""What the app's log says about a board, and how a bug in the agent or the runner is reported."""

import logging
import subprocess
import sys
from importlib.resources import files

import pytest

from jetfleet.agent import loader
from jetfleet.agent.loader import python_arguments
from jetfleet.errors import BoardError
from jetfleet.fleet.jobs.follow import runner_crash
from jetfleet.ssh.agent import launch, protocol
from tests.support.sshd import PASSWORD


@pytest.fixture(autouse=True)
def debug_log(caplog):
    caplog.set_level(logging.DEBUG, "jetfleet")


def plant_bug(monkeypatch, module, code, bug):
    sources = dict(launch._sources(files("jetfleet.agent")))
    assert code in sources[module]
    sources[module] = sources[module].replace(code, bug)
    monkeypatch.setattr(launch, "_program", lambda: loader.program(sources, "server"))


def test_logins_and_requests_are_logged_without_secrets_or_repeats(bench, host, caplog):
    board = bench.add(host, key_file=None, secrets={"password": PASSWORD})
    agent = bench.lab.link(board.id).agent()
    agent.call(protocol.Run("echo private words", as_root=False, timeout=30, password="not needed"))
    for _ in range(3):
        agent.call(protocol.Follow("job-1", [0, 0], "", 0))
    bench.lab.disconnect(board.id)
    for words in ("the password was accepted", "nano: facts(", "s: exit status 0", "nano: disconnected"):
        assert words in caplog.text
    assert caplog.text.count("job job-1 is missing") == 1
    assert not any(secret in caplog.text for secret in (PASSWORD, "private words", "not needed"))


def test_a_bug_in_the_agent_is_reported_as_ours(bench, host, monkeypatch, caplog):
    bug = "__import__('os').write(2, b'a warning'); int(path)"
    plant_bug(monkeypatch, "files.transfer", 'return {"path": real_path(path),', bug + "; return {")
    agent = bench.lab.link(bench.add(host).id).agent()
    with pytest.raises(
        BoardError, match=r"Internal error in jetfleet on nano \(ValueError\)\. Please report"
    ):
        agent.call(protocol.Describe("no number"))
    assert '"<agent>/files/transfer.py", line' in caplog.text and "invalid literal" not in caplog.text
    assert agent.call(protocol.Facts())["serial"]
    agent.close()
    assert "the agent printed:\na warning" in caplog.text


def test_a_runner_that_crashes_fails_the_build_as_our_bug(bench, host, monkeypatch, caplog):
    plant_bug(
        monkeypatch, "runner.job_runner", 'product = self._job["product"]', 'product = self._job["typo"]'
    )
    build = bench.build(bench.model(), bench.add(host))
    assert build.state == "failed" and "Internal error in jetfleet on nano (KeyError: 'typo')" in build.detail
    assert "in _work" in (host.job(build.id) / "runner.log").read_text() and "in _work" in caplog.text


def test_a_runner_that_never_got_its_code_has_not_crashed():
    ended = subprocess.run(
        [sys.executable, *python_arguments("runner")], input="", capture_output=True, text=True
    )
    assert "Traceback" in ended.stderr
    assert runner_crash("n0", {"result": None, "runner_stderr": ended.stderr}) is None
