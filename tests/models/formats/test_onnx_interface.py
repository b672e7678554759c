import onnx
import onnx.parser

from jetfleet.models.formats.onnx_interface import DeclaredTensor, declared_tensors

MODEL = onnx.parser.parse_model("""
    <ir_version: 8, opset_import: ["" : 13]>
    net (float16[batch, 3, ?] x) => (int64[batch, 3] best, bool flag, float[] unknown) <float[2] w = {1, 2}> {
        best = ArgMax<axis = 2, keepdims = 0>(x)
    }
""")


def test_types_and_named_sizes_are_read(tmp_path):
    onnx.save(MODEL, path := tmp_path / "a.onnx")
    assert declared_tensors(path) == {
        "x": DeclaredTensor("FP16", ["batch", 3, "?"]),
        "best": DeclaredTensor("INT64", ["batch", 3]),
        "flag": DeclaredTensor("bool", []),
        "unknown": DeclaredTensor("FP32", None),
    }


def test_a_damaged_file_gives_what_can_be_read(tmp_path):
    content, path, counts = MODEL.SerializeToString(), tmp_path / "a.onnx", set()
    for place in range(len(content)):
        for damaged in (content[:place], content[:place] + b"\xff" + content[place + 1 :]):
            path.write_bytes(damaged)
            counts.add(len(declared_tensors(path)))
    assert (min(counts), max(counts)) == (0, 4)
