"""Stores which engines and versions a lab has rejected, so that every computer of the lab respects that."""

import os
from typing import Any, Dict, List

from .disk import own_folder, own_lock, own_path, read_json, write_json

# The desktop's `MOST_SHARED` has the same value.
_MOST_KEPT = 500


def read_rejections(lab: str) -> List[Dict[str, Any]]:
    return read_json(own_path("rejections", lab)) or []


def add_rejections(lab: str, rejections: List[Dict[str, Any]]) -> None:
    """Adds those that are new. One that has been lifted stays lifted, whoever sends it later."""
    if not rejections:
        return
    with own_lock("rejections"):
        by_id = {each["id"]: each for each in read_rejections(lab)}
        by_id.update(
            {each["id"]: each for each in rejections if each["is_lifted"] or each["id"] not in by_id}
        )
        newest = sorted(by_id.values(), key=lambda each: each["created_at"])[-_MOST_KEPT:]
        write_json(os.path.join(own_folder("rejections"), lab), newest)
