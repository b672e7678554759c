from datetime import datetime


def test_model_show_lists_the_versions_with_their_changes_and_boards(jetfleet, bench, host):
    bench.fleet([host], "net")
    assert bench.sync().is_complete
    bench.api.add_model(name="net", precision="fp32", batch=4)
    shown = jetfleet("model", "show", "net", "--json").json
    assert all(datetime.fromisoformat(each.pop("created_at")).tzinfo for each in shown["versions"])
    assert all(each.pop("only") == each.pop("rejections") == [] for each in shown["versions"])
    assert shown == {
        "name": "net",
        "version": 2,
        "versions": [
            {"version": 2, "state": "current", "changes": ["FP16 → FP32", "batch 1 → 4"], "boards": []},
            {"version": 1, "state": "earlier", "changes": [], "boards": ["n0"]},
        ],
    }
    lines = [" ".join(line.split()) for line in jetfleet("model", "show", "net").out.splitlines()]
    assert "input images FP32 1–4 × 3 × 224 × 224" in lines and "batch 4" in lines
    assert "Did you mean net?" in jetfleet("model", "show", "nett", status=2).err
