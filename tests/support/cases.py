"""Real captures and reference tables, kept beside the checkout. Tests that read them skip without them."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[3] / "shared"


def shared_text(name):
    if not (SHARED / name).exists():
        pytest.skip(f"shared/{name} is absent")
    return (SHARED / name).read_text(encoding="utf-8")


def shared_cases(name):
    """For `parametrize`, which skips a test that has no cases."""
    path = SHARED / "cases" / name
    return (
        [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []
    )
