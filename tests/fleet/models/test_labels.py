"""Label files of detectors and classifiers, compared with the model's classes."""

import pytest

from jetfleet.fleet.models.labels import companion_label_problem, label_problem
from jetfleet.fleet.models.sources import SourceFile
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.formats.detect import inspect_model
from tests.support.onnx_texts import write_onnx

YOLO = {"author": "Ultralytics", "names": "{0: 'a', 1: 'b', 2: 'c'}"}
CLASSIFIER, THREE = "network-type=1", "num-detected-classes=3"


def config(settings):
    return NvinferConfig("pgie.txt", dict(each.split("=") for each in settings.split()))


def model(folder, shapes=("N,3",), **metadata):
    inputs, outputs = (", ".join(f"float[{s}] {kind}{n}" for n, s in enumerate(shapes)) for kind in "xy")
    nodes = "\n".join(f"y{n} = Relu(x{n})" for n in range(len(shapes)))
    path = write_onnx(folder / "net.onnx", f"({inputs}) => ({outputs}) {{ {nodes} }}", **metadata)
    return inspect_model(path), path


@pytest.fixture
def problem(tmp_path):
    def check(settings, labels, *shapes, **metadata):
        (path := tmp_path / "stored").write_bytes(labels if isinstance(labels, bytes) else labels.encode())
        return label_problem(config(settings), "labels.txt", path, *model(tmp_path, *shapes, **metadata))

    return check


@pytest.mark.parametrize(
    "labels", ["a\nb\nc", "\ufeffa\r\nb\r\nc\r\n\r\n", "\na\n\nb;\nc\n \n", "é\nb\nc\n".encode("latin-1")]
)
def test_a_detector_has_one_label_on_each_line(problem, labels):
    assert problem(THREE, labels) is None
    assert "3 labels, but pgie.txt has num-detected-classes=4" in problem("num-detected-classes=4", labels)


def test_an_ultralytics_export_knows_its_classes(problem):
    assert problem(THREE, "a\nb\nc", **YOLO) is None
    assert "2 labels, but the model has 3 classes" in problem("num-detected-classes=2", "a\nb", **YOLO)
    assert "=80, but the model has 3 classes" in problem("num-detected-classes=80", "a\nb\nc", **YOLO)
    assert "3 classes" in problem(CLASSIFIER, "a;b", ["N,C"], task="classify", **YOLO)


@pytest.mark.parametrize(
    ("settings", "labels", "shapes", "words"),
    [
        (THREE, "a;b;c", ["N,3"], "a line of its own"),
        (THREE, "", ["N,3"], "has 0 labels"),
        (THREE, "a\nb\nc".encode("utf-16"), ["N,3"], "Save it as UTF-8"),
        (CLASSIFIER, "a\nb\nc\n", ["N,3"], "Join them with semicolons"),
        ("is-classifier=1", "a;b;\n", ["1,3,1,1"], "has 2 labels, but the model has 3 classes"),
        (CLASSIFIER, "a;b\nc;d", ["N,2", "N,3"], "2 and 2 labels, but the model has outputs with 2 and 3"),
    ],
)
def test_a_mismatch_names_the_cause(problem, settings, labels, shapes, words):
    assert words in problem(settings, labels, shapes)


@pytest.mark.parametrize(
    ("settings", "labels", "shapes"),
    [
        (f"{CLASSIFIER} num-detected-classes=9", "a;b;c;\r\n", ["N,3"]),
        (CLASSIFIER, "a;b\nc;d;e", ["N,3", "N,2"]),
        (CLASSIFIER, "a;b;c", ["N,3", "N,512"]),
        (CLASSIFIER, "a;b", ["N,C"]),
        (CLASSIFIER, "a;b", ["N,1"]),
        (CLASSIFIER, "a;b", ["N,24,36"]),
        (f"{CLASSIFIER} parse-classifier-func-name=Plates", "a\nb", ["N,3"]),
        (f"network-type=100 {THREE}", "a", ["N,3"]),
        ("num-detected-classes=many", "a", ["N,3"]),
        ("", "a", ["N,3"]),
    ],
)
def test_no_alarm_if_the_labels_fit_or_the_count_is_not_certain(problem, settings, labels, shapes):
    assert problem(settings, labels, shapes) is None


def test_companions_are_checked_only_against_their_own_model(tmp_path):
    def check(own, **texts):
        files = {"labels.txt": "a\nb\n", "big.cfg": "\0" * 2_000_000, "bad.yml": "{"}
        files |= {f"{name}.txt": "[property]\n" + "\n".join(text.split()) for name, text in texts.items()}
        companions = {name: tmp_path / str(number) for number, name in enumerate(files)}
        for name, path in companions.items():
            path.write_text(files[name])
        return companion_label_problem(companions, own and config(own), *model(tmp_path, **YOLO))

    named, other = "labelfile-path=../labels.txt onnx-file=net.onnx", "labelfile-path=labels.txt onnx-file=b"
    assert check(None) is None and check("labelfile-path=absent.txt") is None
    assert "the model has 3" in check(named) and "the model has 3" in check(None, pgie=named)
    assert check("onnx-file=net.onnx", sgie=other) is None and check(None, pgie=named, sgie=other) is None
    assert "sgie.txt has num-detected-classes=3" in check("onnx-file=net.onnx", sgie=f"{other} {THREE}")


@pytest.mark.parametrize("name", [b"labels.txt", b"absent.txt", b".", b"\xe9.txt", b"a" * 5000], ids=len)
def test_a_config_is_read_with_or_without_its_label_file(tmp_path, name):
    model(tmp_path)
    (labels := tmp_path / "labels.txt").write_text("a\n")
    (path := tmp_path / "pgie.txt").write_bytes(b"[property]\nonnx-file=net.onnx\nlabelfile-path=" + name)
    assert SourceFile.on_desktop(path).source().label_file == (labels if name == b"labels.txt" else None)
