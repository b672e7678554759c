"""The window and commands that use the same data at the same time."""

import json

from jetfleet.gui.engines.rebuild_dialog import RebuildDialog


def grid(user):
    return [label.partition(",")[0] for row in user.engines() for label in row]


def test_rebuild_and_sync_do_the_work_once_and_see_the_same_builds(
    user, window, bench, make_host, jetfleet, onnx_file
):
    hosts = [make_host(), make_host()]
    gates = [host.hold_builds() for host in hosts]
    bench.fleet(hosts, "a")
    user.go_to("Engines")
    user.wait(lambda: grid(user) == ["Not built"] * 2)
    user.click(window.engines.rebuild_all_button)
    dialog = user.dialog(RebuildDialog)
    user.wait(dialog.ui.steps.isEnabled)

    # The plan on the screen is out of date by the time that it is accepted.
    jetfleet("model", "add", onnx_file(seed=7), "--name", "b")
    jetfleet("assign", "b", "n0", "n1")
    command = jetfleet.start("sync", "--json")
    user.wait(lambda: grid(user).count("Building") == 2)
    said = []
    window.bridge.status.connect(said.append)
    user.finish(dialog)
    for gate in gates:
        gate.unlink()
    user.wait(lambda: command.poll() is not None and grid(user) == ["Ready"] * 4)
    user.wait(lambda: any(text.startswith(("Rebuild done", "Rebuild ended")) for text in said))

    printed, builds = json.loads(command.stdout.read()), bench.store.builds.all()
    assert command.returncode == 0 and {each["state"] for each in printed} == {"ready"}
    assert sorted(build.origin for build in builds) == ["built", "built", "reused", "reused"]
    for build in builds:
        job = hosts[int(build.board[1])].job(build.id)
        assert bench.store.job_logs(build.id).log.read_bytes() == (job / "log").read_bytes()


def test_a_command_cancels_the_build_that_the_window_follows(user, window, bench, host, jetfleet):
    host.hold_builds()
    build = bench.start(bench.model(), bench.add(host))
    user.go_to("Builds")
    user.wait(lambda: window.builds.shown_build and window.builds.shown_build.state == "running")
    jetfleet("cancel", build.short_id)
    user.wait(lambda: window.builds.shown_build and window.builds.shown_build.state == "cancelled")
    assert not host.engine("net").exists()
