"""The one button that fixes a failure and carries on with the build."""

import pytest

from jetfleet.demo.board_image import write_plugin_library
from jetfleet.demo.profiles import XAVIER_NX
from jetfleet.gui.builds.fix_offers import fix_offers
from jetfleet.gui.fixes.dialog import FixDialog
from jetfleet.gui.fixes.plugin_dialog import PluginDialog
from jetfleet.gui.theme.style import apply_theme
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.model_files import write_caffe
from tests.support.plugin_sources import SOURCES, serving_sources, write_folder
from tests.support.sshd import PASSWORD


@pytest.fixture
def offers(user, window):
    """Returns a build's offers by their labels, once the window knows the build."""

    def of(build):
        user.wait(lambda: build in window.bridge.snapshot.builds)
        return {offer.label: offer for offer in fix_offers(window.bridge, window, [build])}

    return of


def states(window):
    return [build.state for build in window.bridge.snapshot.builds]


def test_swap_is_added_and_a_failure_that_a_sync_holds_back_is_retried(user, window, bench, host, offers):
    host.wrap_trtexec(f"[ -e {host.root}/jetfleet.swap ] || kill -9 $$")
    bench.fleet([host], "pose")
    failed = [bench.sync().builds[0] for _ in range(2)][-1]
    assert not bench.sync().builds
    swap = "Add 4 GB of swap and retry"
    assert [*offers(failed)] == ["Edit the model…", "Retry", "Stop the desktop for builds and retry", swap]
    act = offers(failed)[swap].act
    user.is_needed_for("pose on n0: Out of memory")
    user.look("needs-swap")
    user.solve("pose on n0: Out of memory", swap)
    act()
    user.wait(lambda: window.findChildren(FixDialog))
    dialog = user.dialog(FixDialog)
    assert [(label, each.act) for label, each in offers(failed).items()] == [
        ("Waiting for your answer…", None)
    ]
    user.fill(dialog.sudo.password, "wrong")
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "refused" in dialog.ui.message.text())
    user.look("fix-sudo", dialog)
    assert not bench.store.setups.all() and not unnamed_controls(dialog) + unreachable_controls(dialog)
    user.fill(dialog.sudo.password, PASSWORD)
    user.finish(dialog)
    user.wait(lambda: states(window) == ["ready", "failed", "failed"])
    assert [setup.swap_mb for setup in bench.store.setups.all().values()] == [4096]
    assert not offers(failed) and not [title for title in user.needs() if "pose" in title]


def test_a_new_version_asks_only_if_other_boards_have_the_model(
    user, window, bench, make_host, tmp_path, offers
):
    prototxt, weights = write_caffe(tmp_path / "a.prototxt")
    model = bench.model("net", prototxt, weights=weights, dla_core=0, gpu_fallback=False)
    failed = bench.build(model, bench.add(make_host(XAVIER_NX), "nx"), trial=True)
    assert [*offers(failed)] == [
        "Edit the model…",
        "Build for the GPU and retry",
        "Allow GPU fallback and retry",
    ]
    bench.api.assign("net", ["nx"])
    user.wait(lambda: "Allow GPU fallback and retry…" in offers(failed))
    offers(failed)["Allow GPU fallback and retry…"].act()
    dialog = user.dialog(FixDialog)
    assert dialog.effect.text().startswith("Makes a new version of net. It is also assigned to nx")
    user.look("fix-consent", dialog)
    user.click(dialog.ui.cancel_button)
    bench.api.unassign("net", ["nx"])
    user.wait(lambda: "Allow GPU fallback and retry" in offers(failed))
    act = offers(failed)["Allow GPU fallback and retry"].act
    act()
    act()
    user.wait(lambda: states(window) == ["ready", "failed"])
    repeated = window.bridge.snapshot.builds[0]
    assert (repeated.trial, repeated.model_version, offers(failed)) == (True, 2, {})


def test_a_fix_that_fails_says_why_and_is_offered_again(user, window, bench, host, offers):
    host.wrap_trtexec("echo 'libnvrm_gpu.so: NvRmGpuLibOpen failed'; exit 1")
    host.write("usr/bin/usermod", "#!/bin/sh\necho 'usermod: no group video'; exit 6\n").chmod(0o755)
    failed = bench.build(bench.model(), board := bench.add(host))
    bench.api.give_sudo_password(board, PASSWORD)
    label = "Give the account GPU access and retry"
    offers(failed)[label].act()
    assert user.is_told("did not work").endswith("exited with status 6. usermod: no group video")
    assert label in offers(failed) and states(window) == ["failed"]


def test_the_plugin_library_needs_no_terminal(user, window, bench, host, tmp_path, monkeypatch, offers):
    write_plugin_library(host.root, "8.2.1.8", 75)
    host.wrap_trtexec("echo '[E] Cuda Error in run: 98 (invalid device function)'; exit 1")
    host.write("usr/local/cuda/bin/nvcc", "")
    [board] = bench.fleet([host], "net")
    bench.api.give_sudo_password(board, PASSWORD)
    [failed] = bench.sync().builds
    started = []
    monkeypatch.setattr("jetfleet.gui.fixes.runner.start_sync", lambda _, *what: started.append(what))
    with serving_sources(tmp_path / "served", monkeypatch) as requested:
        user.solve("A plugin was made for another GPU", "Rebuild the plugin library and retry…")
        dialog = user.dialog(PluginDialog)
        user.look("plugin-download", dialog)
        dialog.own_files.click()
        user.fill(dialog.sources, str(write_folder(tmp_path / "mine", SOURCES)))
        user.click(dialog.ui.ok_button)
        user.wait(lambda: "does not contain its submodules" in dialog.ui.message.text())
        assert "git" not in dialog.ui.message.text() and not requested and not bench.store.setups.all()
        assert not unnamed_controls(dialog) + unreachable_controls(dialog)
        apply_theme("Dark")
        user.look("plugin-own-files", dialog)
        apply_theme("Light")
        dialog.download.click()
        user.finish(dialog)
    [setup], [([synced], options)] = bench.store.setups.all().values(), started
    assert (setup.oss_plugins.facts.has_cub, setup.cmake.facts.version) == (True, "3.22")
    assert (synced.name, options.model_names, len(bench.store.builds.all())) == ("n0", ["net"], 1)
    user.wait(lambda: [*offers(failed)] == ["Edit the model…", "Retry"])
