"""Which Jetson module a board carries, from its device tree and the size of its memory."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from jetfleet.resource_files import read_table

T = TypeVar("T")

# For trees that give no part number. First match wins: "Nano" names two products and "NX" three.
_PRODUCT_BY_NAME = (
    (r"orin[ -]nano", "Orin Nano"),
    (r"orin[ -]nx", "Orin NX"),
    (r"agx[ -]orin", "AGX Orin"),
    (r"t4000", "Thor T4000"),
    (r"t5000|agx[ -]thor", "Thor T5000"),
    (r"xavier[ -]nx", "Xavier NX"),
    (r"jetson-xavier|agx[ -]xavier|(jetson|clara)-agx|galen", "AGX Xavier"),
    (r"lanai|tx2[ -]nx", "TX2 NX"),
    (r"\bstorm\b|tx2i", "TX2i"),
    (r"\b(quill|lightning)\b|jetson[ _-]tx2", "TX2"),
    (r"jetson[ -]nano", "Nano"),
    (r"jetson[ _-]tx1|jetson-cv", "TX1"),
)


@dataclass(frozen=True)
class Module:
    """A field is None when the modules that fit the facts disagree on it, or when none fits."""

    name: str | None = None
    compute_capability: str | None = None
    dla_cores: int | None = None
    int8: bool | None = None


@cache
def _modules() -> list[dict[str, str]]:
    return read_table("modules.csv")


def identify_module(model: str | None, compatible: Sequence[str], ram_mb: int | None) -> Module:
    tree = " ".join([model or "", *compatible]).lower()
    socs = set(re.findall(r"nvidia,(tegra\d{3})\b", tree))
    on_soc = [row for row in _modules() if not socs or row["soc"] in socs]
    named = next((product for pattern, product in _PRODUCT_BY_NAME if re.search(pattern, tree)), None)
    fitting = (
        [row for row in on_soc if row["part_number"] in tree]
        or [row for row in on_soc if row["product"] == named]
        or (on_soc if socs else [])
    )
    if ram_mb:
        # A tree may list several modules, or that of a sibling; the memory is the module's own.
        ram_gb: int | None = _fitted_ram_gb(ram_mb)
        products = {row["product"] for row in fitting}
        same_size = [row for row in on_soc if row["product"] in products and int(row["ram_gb"]) == ram_gb]
        if len(products) == 1:
            fitting = same_size or fitting
        else:
            fitting = [row for row in same_size if row in fitting] or fitting
    else:
        ram_gb = _agreed(int(row["ram_gb"]) for row in fitting)
    product = _agreed(row["product"] for row in fitting)
    return Module(
        name=f"{product} {ram_gb}GB" if product and ram_gb else product,
        compute_capability=_agreed(row["compute_capability"] for row in fitting),
        dla_cores=_agreed(int(row["dla_cores"]) for row in fitting),
        int8=_agreed(row["int8"] == "yes" for row in fitting),
    )


def _fitted_ram_gb(ram_mb: int) -> int:
    """MemTotal is the fitted memory, a power of two, less carve-outs that vary with the release."""
    return 1 << max(0, math.ceil(math.log2(ram_mb / 1024)))


def _agreed(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
