"""Code that comes with a model runs only once the user has given or approved it."""

import json
from dataclasses import replace

import pytest

from jetfleet.builders.build_record import Request
from jetfleet.errors import BoardError, JetfleetError
from jetfleet.exchange.lab_file.apply import apply_lab_file
from jetfleet.fleet.models.add_remove import add_model
from jetfleet.fleet.models.assignments import assign
from jetfleet.fleet.setup.approval import approve, proposal, version_proposal
from jetfleet.models.code import code_in, engine_is_code
from jetfleet.models.network import ONNX, Network
from jetfleet.models.version import digest
from tests.support.bench import summary
from tests.support.cases import shared_text
from tests.support.model_files import write_plugin_library
from tests.support.neo_archive import write_neo_archive
from tests.support.records import model_of

WAITS = "waits for your approval"


def apply_model(bench, folder, **keys):
    """Applies a lab file whose one model, net, has these keys."""
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    (path := folder / "lab.toml").write_text("\n".join(["[models.net]", *lines]))
    apply_lab_file(bench.lab, path, new_interface=True)
    return bench.store.models.named("net")


def with_library(bench, folder, text):
    """Applies the next version of net, with a library that has this text in it."""
    write_plugin_library(folder / "libmine.so", text)
    return apply_model(bench, folder, file=bench.onnx_file().name, plugins=["libmine.so"])


def waiting(store):
    return [code.text for code in store.code_approvals.read().waiting_in(store.models.named("net"))]


def forget_approvals(store):
    (store.folder / "approvals.code.json").unlink()


@pytest.mark.parametrize("kind", ["library", "archive", "argument"])
def test_no_job_starts_and_nothing_is_sent_before_approval(bench, host, tmp_path, kind):
    board, onnx = bench.add(host), bench.onnx_file().name
    library = write_plugin_library(tmp_path / "libmine.so", "A")
    if kind == "library":
        model = apply_model(bench, tmp_path, file=onnx, plugins=[library.name])
    elif kind == "archive":
        host.install_python("dlr")
        model = apply_model(bench, tmp_path, file=write_neo_archive(tmp_path / "neo.tar.gz").name)
    else:
        (there := host.write("opt/libmine.so", "")).write_bytes(library.read_bytes())
        model = apply_model(bench, tmp_path, file=onnx, extra_arguments=[f"--plugins={there}"])
    assign(bench.store, "net", ["nano"])
    outcome = bench.sync()
    assert outcome.builds == [] and WAITS in outcome.unmet[0].obstacle.text
    assert [WAITS in bench.build(model, board, trial).detail for trial in (False, True)] == [True, True]
    assert not list(host.home.glob(".jetfleet/*/*"))
    shown, [code] = proposal(bench.store), code_in(model)
    assert (code.file.sha256 if code.file else code.text) in "\n".join(shown.lines)
    approve(bench.store, shown)
    assert summary(bench.sync()) == [("nano", "net", "built", "ready")]


def test_an_installed_engine_stays_ready_and_is_neither_copied_nor_checked(bench, make_host, tmp_path):
    hosts = [make_host(), make_host()]
    _, twin = bench.fleet(hosts)
    model = bench.model(plugins=[write_plugin_library(tmp_path / "libmine.so", "A")])
    assign(bench.store, "net", ["n0", "n1"])
    [built] = bench.sync("n0").builds
    forget_approvals(bench.store)
    grid = bench.grid()
    assert (grid["n0", "net"].state, grid["n0", "net"].obstacle) == ("ready", None)
    assert WAITS in grid["n1", "net"].obstacle.text
    # A teammate's request is a row in the database, which no plan of this computer has seen.
    copy = Request(model.engine_path, source=bench.store.cache.all()[built.key])
    assert WAITS in bench.finish(bench.store.builds.open(twin, model, copy)).detail
    hosts[0].engine("net").with_name("libmine.so").unlink()
    outcome = bench.sync("n0")
    assert outcome.builds == [] and WAITS in outcome.unmet[0].obstacle.text


def test_an_approval_covers_what_was_shown_and_no_other_content(bench, tmp_path):
    with_library(bench, tmp_path, "A")
    shown = proposal(bench.store)
    with_library(bench, tmp_path, "B")
    approve(bench.store, shown)
    assert waiting(bench.store) == ["libmine.so"] and proposal(bench.store).code != shown.code
    with_library(bench, tmp_path, "A")
    assert waiting(bench.store) == [] and proposal(bench.store).code == shown.code


def test_adding_approves_what_is_given_and_not_what_is_inherited(bench, tmp_path):
    library, argument = write_plugin_library(tmp_path / "libmine.so", "A"), "--dynamicPlugins=/opt/a.so"
    onnx = bench.onnx_file().name
    apply_model(bench, tmp_path, file=onnx, plugins=[library.name], extra_arguments=[argument])
    added = add_model(bench.store, bench.onnx_file(seed=3), "net", {"precision": "fp32"})
    assert waiting(bench.store) == ["libmine.so", argument] and WAITS in added.notes[-1]
    bench.model(plugins=[library])
    assert waiting(bench.store) == [argument]
    bench.model(extra_arguments=[argument])
    assert waiting(bench.store) == []

    archive = write_neo_archive(tmp_path / "neo.tar.gz")
    apply_model(bench, tmp_path, file=archive.name)
    add_model(bench.store, None, "net", {"engine_path": "~/neo.tar.gz"})
    assert waiting(bench.store) == ["neo.tar.gz"]
    assert not add_model(bench.store, archive, "net", {}).is_new and waiting(bench.store) == []


def test_a_rollback_needs_the_approval_of_the_version_that_it_runs(bench, host, tmp_path):
    [board] = bench.fleet([host])
    first = bench.model(plugins=[write_plugin_library(tmp_path / "libmine.so", "A")])
    assign(bench.store, "net", ["n0"])
    bench.sync()
    second = bench.model(plugins=[])
    bench.sync()
    forget_approvals(bench.store)
    assert proposal(bench.store).lines == []
    with pytest.raises(BoardError, match="setup approve --model net --version 1"):
        bench.api.queue_rollback(second, board)
    approve(bench.store, version_proposal(bench.store, first))
    assert bench.finish(bench.api.queue_rollback(second, board)).state == "ready"

    forget_approvals(bench.store)
    host.engine("net").unlink()
    outcome = bench.sync()
    assert outcome.builds == [] and "--model net --version 1" in outcome.unmet[0].obstacle.text


def test_a_library_name_that_would_preload_another_file_is_refused(bench, host, tmp_path):
    model = bench.model(plugins=[write_plugin_library(tmp_path / "libmine.so", "A")])
    files = [model.files[0], replace(model.files[1], name="libmine.so:other.so")]
    bench.store.models.add(edited := replace(model, number=2, files=files))
    assert "which jetfleet never writes" in bench.build(edited, bench.add(host)).detail


def test_models_without_code_leave_the_approval_code_as_it_was(bench, tmp_path):
    (path := tmp_path / "lab.toml").write_text('[setup."@line"]\nswap_mb = 64\n')
    apply_lab_file(bench.lab, path, new_interface=True)
    bench.model(extra_arguments=["--noTF32", "--pluginInstanceNorm"])
    assert proposal(bench.store).code == digest({"@line": {"swap_mb": digest(64)}})[:32]


def test_these_are_all_the_flags_of_trtexec_that_bring_code():
    releases = json.loads(shared_text("reference/trtexec-flags.json")).values()
    flags = {flag for release in releases for flag in release["accepted"]}
    models = {flag: model_of(Network(ONNX, {}), extra_arguments=[f"{flag}=x"]) for flag in flags}
    assert {flag for flag, model in models.items() if code_in(model)} == {
        *("--plugins", "--staticPlugins", "--dynamicPlugins", "--setPluginsToSerialize"),
        *("--leanDLLPath", "--remoteAutoTuningConfig"),
    }
    embedding = {flag for flag, model in models.items() if engine_is_code(model)}
    assert embedding == {"--setPluginsToSerialize", "--versionCompatible", "--vc"}


def test_damaged_approvals_approve_nothing(bench, tmp_path):
    with_library(bench, tmp_path, "A")
    (bench.store.folder / "approvals.code.json").write_text("[")
    with pytest.raises(JetfleetError, match=r"is damaged .*Delete the file"):
        bench.store.state()


def test_a_ci_job_is_told_beforehand_and_approves_by_its_code(jetfleet, bench, host, tmp_path):
    bench.add(host)
    with_library(bench, tmp_path, "A")
    old_code = jetfleet("setup", "approve", "--dry-run", "--json").json["code"]
    write_plugin_library(tmp_path / "libmine.so", "B")
    applied = jetfleet("lab", "apply", tmp_path / "lab.toml", "--json")
    assert applied.json["awaits_approval"] and "Load this plugin library" in applied.err
    assign(bench.store, "net", ["nano"])
    assert WAITS in jetfleet("status", "--json").json[0]["detail"]
    assert WAITS in jetfleet("sync", "--dry-run", "--json", status=1).json[0]["detail"]
    assert "nothing was approved" in jetfleet("setup", "approve", "--code", old_code, status=1).err
    assert "has no version 9" in jetfleet("setup", "approve", "--model", "net", "--version", 9, status=2).err
    jetfleet("setup", "approve", "--model", "net", "--version", 1, "--yes")
    assert waiting(bench.store) == ["libmine.so"]
    jetfleet("setup", "approve", "--code", proposal(bench.store).code)
    assert waiting(bench.store) == []
