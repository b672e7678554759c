"""Teammates share canaries and rejections, and approve each other's companion files and health commands."""

from jetfleet.fleet.setup.approval import approve, proposal
from tests.team.test_syncing import log_in


def test_a_teammate_approves_files_keeps_a_canary_and_respects_a_rollback(
    bench, mate, host, workshop, tmp_path
):
    bench.fleet([host], "net")
    log_in(mate, workshop.key)
    bench.sync()
    first = host.engine("net").read_bytes()
    (labels := tmp_path / "labels.txt").write_text("cat")
    bench.api.add_model(bench.onnx_file(seed=1), name="net", only="n0", companions=[labels])
    [unmet] = mate.sync().unmet
    assert "The companion file labels.txt of net came from" in unmet.obstacle.text
    approve(mate.store, proposal(mate.store))
    assert mate.sync().is_complete and host.engine("net").with_name("labels.txt").exists()
    assert not bench.sync().builds

    bench.api.promote("net")
    assert bench.api.rollback("net", "n0").ok and not mate.sync().builds
    assert (
        host.engine("net").read_bytes() == first and not host.engine("net").with_name("labels.txt").exists()
    )

    mate.set_up("n0", stop_command="true", start_command="true")
    bench.set_up("n0", health_command="true")
    assert mate.store.setups.all()[mate.store.boards.named("n0").id].unapproved == ("health_command",)
