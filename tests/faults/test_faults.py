"""Syncs under seeded faults. FAULT_SEEDS=FIRST-LAST and FAULT_ROUNDS choose others than the quick slice."""

import os
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.faults.rig import Rig
from tests.faults.rounds import Rounds

_SEEDS = [int(each) for each in os.environ.get("FAULT_SEEDS", "1-3").split("-")]
_ROUNDS = int(os.environ.get("FAULT_ROUNDS", "8"))


@pytest.mark.timeout(300 + 60 * _ROUNDS)
@pytest.mark.parametrize("seed", range(_SEEDS[0], _SEEDS[-1] + 1))
def test_one_more_sync_repairs_whatever_happened(seed, workshop, onnx_file, tmp_path):
    struck = Counter()
    with ExitStack() as cleanup:
        # With an even seed, one of the boards has no application.
        rounds = Rounds(Rig(workshop, onnx_file, cleanup, applications=1 + seed % 2), seed, tmp_path)
        for number in range(1, _ROUNDS + 1):
            try:
                struck.update(rounds.play(number))
            except BaseException:
                for each in rounds.story:
                    print(f"--- {each.name}\n{each.read_text()}---" if isinstance(each, Path) else each)
                print(f"Replay with FAULT_SEEDS={seed} FAULT_ROUNDS={number}")
                raise
    print(f"{_ROUNDS} rounds: {dict(struck)}")
    assert struck
