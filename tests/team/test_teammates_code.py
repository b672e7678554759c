"""Code that a teammate added, built or compiled does not run with this computer's logins unasked."""

from dataclasses import replace

import pytest

from jetfleet.builders.build_record import ExistingEngine, Request
from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.lifecycle import record_builds
from jetfleet.fleet.models.assignments import assign
from jetfleet.fleet.setup.approval import approve, proposal
from jetfleet.fleet.setup.edit import SetupEdit, apply_edit
from jetfleet.fleet.setup.plugin_library import cached_libraries
from jetfleet.fleet.sudo import give_password
from jetfleet.planning.engine_status import Action
from tests.fleet.builders.test_tao import cmake, jetpack_4, sources  # noqa: F401
from tests.fleet.builders.test_tvm_and_dlr import ON_CPU
from tests.support.bench import summary
from tests.support.model_files import write_plugin_library
from tests.support.neo_archive import write_neo_archive
from tests.support.sshd import PASSWORD
from tests.team.test_syncing import log_in


def test_a_teammates_library_waits_and_their_build_is_left_to_them(bench, mate, host, workshop, tmp_path):
    [board] = bench.fleet([host])
    log_in(mate, workshop.key)
    model = bench.model(plugins=[write_plugin_library(tmp_path / "libmine.so", "A")])
    [build] = record_builds(bench.lab, model, [board], trial=False)
    with pytest.raises(BoardError, match="waits for your approval"):
        mate.finish(build)
    assert bench.store.builds.get(build.id).is_active and not host.job(build.id).exists()
    assert proposal(mate.store).code == proposal(bench.store).code
    approve(mate.store, proposal(mate.store))
    assert mate.finish(build).state == "ready"


def cache(member, key, path):
    file = member.store.cache.files.add(path, "engine")
    member.store.cache.receive(key, ExistingEngine(file.sha256, file.size, key), pytest.fail)


def test_of_a_teammates_cached_engines_a_tvm_library_is_not_taken(bench, mate, host, workshop):
    host.install_python("tvm")
    bench.fleet([host], "plain", "tvm")
    bench.model("tvm", **ON_CPU)
    log_in(mate, workshop.key)
    for cell in bench.grid().values():
        cache(bench, cell.key, bench.onnx_file())
    actions = {model: cell.step.action for (_, model), cell in mate.grid().items()}
    assert actions == {"plain": Action.COPY, "tvm": Action.BUILD}


def test_a_teammates_engine_with_code_is_built_again_and_ones_own_is_copied(bench, mate, make_host, workshop):
    hosts = [make_host(ORIN_NANO) for _ in range(3)]
    boards = bench.fleet(hosts)
    log_in(mate, workshop.key)
    model = bench.model(extra_arguments=["--versionCompatible"])
    assign(bench.store, "net", ["n0", "n1", "n2"])
    [theirs] = bench.sync("n0").builds
    assert bench.grid()["n1", "net"].step.action is Action.COPY
    assert mate.grid()["n0", "net"].state == "ready"

    cached = mate.store.cache.all()[theirs.key]
    # The second claims that the board has the engine already.
    for source in (cached, replace(cached, kept_path=str(hosts[0].engine("net")))):
        copy = mate.store.builds.open(boards[1], model, Request(model.engine_path, source=source))
        assert "this computer did not build it" in mate.finish(copy).detail
    assert sorted(row[2:] for row in summary(mate.sync())) == [("built", "ready"), ("reused", "ready")]

    # The engine that the teammate installed on a board has run with that board's login already.
    newer = mate.retrain("net")
    mate.sync("n0")
    assert mate.finish(mate.api.queue_rollback(newer, boards[0])).engine_sha256 == theirs.engine_sha256


def test_only_the_approved_neo_archive_is_taken_from_the_cache(bench, mate, host, workshop, tmp_path):
    host.install_python("dlr")
    bench.fleet([host])
    log_in(mate, workshop.key)
    archive = write_neo_archive(tmp_path / "neo.tar.gz")
    assign(bench.store, bench.model("net", archive).name, ["n0"])
    approve(mate.store, proposal(mate.store))
    key = mate.grid()["n0", "net"].key
    cache(bench, key, archive)
    assert mate.grid()["n0", "net"].step.action is Action.COPY
    cache(bench, key, write_neo_archive(tmp_path / "other.tar.gz", metadata=False, runtime=True))
    assert summary(mate.sync()) == [("n0", "net", "built", "ready")]
    assert (host.home / "jetfleet/engines/net.tar.gz").read_bytes() == archive.read_bytes()


def test_each_member_compiles_the_plugin_library_that_they_install(
    bench,
    mate,
    workshop,
    jetpack_4,  # noqa: F811
    sources,  # noqa: F811
    cmake,  # noqa: F811
):
    (first, _), (second, board) = jetpack_4("a"), jetpack_4("b")
    edit = SetupEdit(["a"], archives={"oss_plugins": sources(), "cmake": cmake})
    assert apply_edit(bench.lab, edit) == {"a": []} and first.read("compiled") == "once\n"
    assert cached_libraries(bench.store) and not cached_libraries(mate.store)
    log_in(mate, workshop.key)
    give_password(mate.lab, board, PASSWORD)
    assert apply_edit(mate.lab, replace(edit, names=["b"])) == {"b": []}
    assert second.read("compiled") == "once\n" and cached_libraries(mate.store)
