import pytest

from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments, add_model, remove_model
from jetfleet.models.shapes import parse_shapes
from tests.support.bench import ANY_INTERFACE


def stored_files(store):
    return len(list((store.folder / "files").iterdir()))


def test_a_new_version_inherits_and_says_what_changed(store, onnx_file):
    shapes = parse_shapes(["images=4x3x224x224"])
    add_model(store, onnx_file(), "net", {"precision": "fp32", "shapes": shapes, "workspace_mb": 128})
    same = add_model(store, onnx_file("renamed.onnx"), "net", {})
    assert (same.is_new, same.version.number) == (False, 1)
    added = add_model(store, onnx_file(seed=1), "net", {"precision": "fp16"})
    assert added.changes == ["new file net.onnx", "precision: fp32 → fp16"]
    assert (added.version.number, added.version.options.shapes, added.version.options.workspace_mb) == (
        2,
        shapes,
        128,
    )
    assert store.models.all() == [added.version]
    assert store.models.named("net", 1).options.precision == "fp32"


def test_a_shape_that_no_longer_applies_is_dropped_aloud(store, onnx_file):
    add_model(store, onnx_file(), "net", {"shapes": parse_shapes(["images=4x3x224x224"])})
    added = add_model(store, onnx_file(input_shape=(1, 3, 8, 8)), "net", {}, release=ANY_INTERFACE)
    assert added.changes[1] == "shapes: images=4x3x224x224 → default"


def test_models_share_bytes_until_the_last_is_removed(store, onnx_file):
    for name in ("fp16", "fp32"):
        add_model(store, onnx_file(), name, {"precision": name})
    remove_model(store, "fp16")
    assert stored_files(store) == 1
    remove_model(store, "fp32")
    assert (stored_files(store), store.models.all()) == (0, [])


@pytest.mark.parametrize(
    ("name", "given"),
    [
        (" ", {}),
        ("a\nb", {}),
        ("é" * 101, {}),
        ("b", {"precision": "fp8"}),
        ("b", {"workspace_mb": -1}),
        ("b", {"engine_path": "relative.engine"}),
        ("b", {"engine_path": "/opt/engines/"}),
    ],
)
def test_a_refused_model_leaves_nothing(store, onnx_file, name, given):
    add_model(store, onnx_file(), "taken", {})
    with pytest.raises(InputError):
        add_model(store, onnx_file(seed=1), name, given)
    assert (len(store.models.all()), stored_files(store)) == (1, 1)


def test_int8_needs_a_real_calibration_cache(store, onnx_file, tmp_path):
    cache = tmp_path / "calibration.bin"
    assert add_model(store, onnx_file(), "net", {"precision": "int8"}).version.timing_only
    with pytest.raises(InputError, match="does not exist"):
        add_model(store, onnx_file(), "net", {}, Attachments(calibration=cache))
    for text, message in (("", "is empty"), ("not a cache", "not a TensorRT calibration cache")):
        cache.write_text(text)
        with pytest.raises(InputError, match=message):
            add_model(store, onnx_file(), "net", {}, Attachments(calibration=cache))
    cache.write_text("TRT-8201-EntropyCalibration2\nimages: 3c010a14\n")
    assert not add_model(store, onnx_file(), "net", {}, Attachments(calibration=cache)).version.timing_only
    assert "made for the earlier file" in add_model(store, onnx_file(seed=1), "net", {}).notes[-1]


def test_a_calibration_cache_saved_on_windows_is_the_same_cache(store, onnx_file, tmp_path):
    cache, text = tmp_path / "calibration.bin", "TRT-8201-EntropyCalibration2\nimages: 3c010a14\n"
    cache.write_text(text, encoding="utf-8-sig", newline="\r\n")
    stored = add_model(
        store, onnx_file(), "net", {"precision": "int8"}, Attachments(calibration=cache)
    ).version.files[-1]
    assert store.blobs.path(stored.sha256).read_bytes() == text.encode()
    cache.write_text(text.replace("EntropyCalibration2", "LegacyCalibration"))
    with pytest.raises(InputError, match="made by LegacyCalibration"):
        add_model(store, onnx_file(), "net", {}, Attachments(calibration=cache))
