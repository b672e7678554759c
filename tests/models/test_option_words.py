from dataclasses import replace

import pytest

from jetfleet.models.network import ONNX, Network
from jetfleet.models.option_words import chosen_settings, plain_changes
from jetfleet.models.shapes import parse_shapes
from jetfleet.models.version import Role
from tests.support.options import each_option, example_of
from tests.support.records import model_of

NETWORK = Network(ONNX, {"images": [None, 3, 8, 8]})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, []),
        ({"precision": "int8"}, ["FP16 → INT8"]),
        ({"batch": 4}, ["batch 1 → 4"]),
        ({"shapes": parse_shapes(["images=4x3x8x8"])}, ["batch 1 → 4"]),
        (
            {"shapes": parse_shapes(["images=1x3x8x8,1x3x8x8,8x3x8x8"])},
            ["images 1 × 3 × 8 × 8 → 1–8 (usually 1) × 3 × 8 × 8"],
        ),
        ({"dla_core": 0, "compare": False}, ["GPU → DLA 0", "comparison of outputs off"]),
    ],
)
def test_a_change_of_options_is_told_in_plain_words(options, expected):
    assert plain_changes(model_of(NETWORK), model_of(NETWORK, **options)) == expected


def test_a_change_of_files_names_no_hash():
    first = model_of(NETWORK, [Role.SAMPLES])
    second = replace(first, files=[replace(first.files[0], sha256="2" * 64)])
    assert plain_changes(first, second) == ["new file", "samples removed"]


@each_option
def test_every_option_shows_as_a_change_and_as_a_setting(option):
    changed = model_of(NETWORK, **{option.name: example_of(option)})
    assert plain_changes(model_of(NETWORK), changed) and len(chosen_settings(changed)) == 1
