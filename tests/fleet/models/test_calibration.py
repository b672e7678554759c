import pytest

from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments, add_model
from jetfleet.models.version import Role
from tests.support.bench import ANY_INTERFACE
from tests.support.model_files import write_caffe
from tests.support.onnx_texts import quantized, write_onnx

NETWORK = "(float[1,4] x) => (float[1,4] y) { a = Relu(x) b = Neg(a) y = Abs(b) }"
UNNAMED = "(Unnamed Layer* 1) [Shuffle]_output"


@pytest.fixture
def add(store, tmp_path):
    def added(*names, algorithm="EntropyCalibration2", path=None, **options):
        cache = tmp_path / "net.cache"
        cache.write_text(f"TRT-8502-{algorithm}\n" + "".join(f"{name}: 3c010a14\n" for name in names))
        path = path or write_onnx(tmp_path / "net.onnx", NETWORK)
        return add_model(store, path, "net", {"precision": "int8", **options}, Attachments(calibration=cache))

    return added


@pytest.mark.parametrize("names", [["x"], ["b"], ["x", "y", "fused"], ["x", UNNAMED, UNNAMED + "_1"]])
def test_a_cache_may_have_only_some_names(add, names):
    assert add(*names).notes == []


@pytest.mark.parametrize("names", [["input:0", "logits: 1"], [UNNAMED]])
def test_a_cache_of_another_model_is_refused(add, store, names):
    with pytest.raises(InputError, match=r"net\.cache has no scale for any tensor of net\.onnx"):
        add(*names)
    assert store.models.all() == []


def test_a_cache_that_shares_little_more_than_the_input_gets_a_note(add):
    [note] = add("x", "/stem/Conv", "output0").notes
    assert "only 1 of the 3" in note and "'/stem/Conv'" in note


def test_caffe_s_blobs_count_too(add, tmp_path):
    prototxt, _ = write_caffe(tmp_path / "net.prototxt")
    assert add("pool1", path=prototxt).is_new
    with pytest.raises(InputError, match="another model"):
        add("x", path=prototxt)


def test_an_inherited_cache_must_suit_the_new_file(add, store, tmp_path):
    add("x", "y")
    other = write_onnx(tmp_path / "other.onnx", "(float[1,4] p) => (float[1,4] q) { q = Relu(p) }")
    with pytest.raises(InputError, match="The previous version's cache has no scale"):
        add_model(store, other, "net", {})
    version = add_model(store, write_onnx(other, quantized()), "net", {}, release=ANY_INTERFACE).version
    assert version.precision == "int8" and not version.file_as(Role.CALIBRATION_CACHE)


def test_a_min_max_cache_goes_to_the_python_builder(add, store):
    added = add("x", algorithm="MinMaxCalibration")
    assert added.version.options.builder == "python" and "python builder is used" in added.notes[0]
    assert not add("x", algorithm="MinMaxCalibration").is_new
    with pytest.raises(InputError, match="trtexec cannot read it"):
        add_model(store, None, "net", {"builder": "trtexec"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dla_core": 0}, "a DLA needs EntropyCalibration2"),
        ({"extra_arguments": ["--noTF32"]}, "only the python builder reads it"),
        ({"algorithm": "LegacyCalibration"}, "jetfleet does not support"),
    ],
)
def test_a_cache_that_no_builder_can_use_is_refused(add, options, message):
    with pytest.raises(InputError, match=message):
        add("x", **{"algorithm": "MinMaxCalibration", **options})
