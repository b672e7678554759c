"""The past that the window's demo starts with."""

import time

import pytest

from jetfleet import open_lab
from jetfleet.demo.session import window_demo_session


@pytest.mark.full
def test_the_demo_has_results_readings_and_work_for_a_rebuild():
    with window_demo_session(1) as session, open_lab(session.data_folder) as lab:
        session.add_history(lab.core, lambda *_: None)
        results = lab.results("detector", every_run=True)
        assert [(each.engine_version, each.precision) for each in results] == [(2, "fp16"), (1, "fp32")]
        assert 0 < results[0].energy_mj < results[1].energy_mj
        builds = lab.store.builds.all()
        assert all(each.created_at < time.time() - 86400 and each.duration_s > 30 for each in builds)
        assert lab.export_readings(session.data_folder / "readings.csv", hours=2).samples > 800
        assert sorted(each.model for each in lab.preview_sync()) == ["detector", "segmenter"]
