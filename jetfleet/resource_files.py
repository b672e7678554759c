"""The data files that ship with jetfleet, in a wheel and in a checkout alike."""

import csv
from importlib.resources import files


def read_resource(name: str) -> str:
    return files("jetfleet.resources").joinpath(name).read_text(encoding="utf-8")


def read_table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(read_resource(name).splitlines()))
