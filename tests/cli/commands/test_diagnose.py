"""`diagnose`, the user's own rules, and the report of a build."""

import re
import subprocess
import sys

import pytest

from jetfleet.models.shapes import parse_shapes
from tests.support.model_files import ETLT_KEY, write_etlt

LOG = "starting\n[E] a.cpp (4) - Cuda Error in run: 98 (invalid device function)\n[E] Engine set up failed\n"
OWN_RULES = """
[marks]
harmless = 'camera \\d is warming up'

[[cause]]
id = "licence-server"
explanation = "{name} is down."
fix = "Start it."
[[cause.sign]]
line = 'no licence from (?P<name>\\S+)'
"""


def test_a_log_with_its_board_and_its_telemetry(jetfleet, bench, host, tmp_path):
    (log := tmp_path / "a.log").write_text(LOG)
    found = jetfleet("diagnose", log, "--json").json
    assert list(found) == ["cause", "line", "evidence", "explanation", "fix", "step", "layer", "memory"]
    assert (found["cause"], found["line"]) == ("plugin-wrong-arch", 2)
    bench.add(host)
    (capture := tmp_path / "b.log").write_text("RAM 3289/3963MB (lfb 1x4MB)\n")
    said = jetfleet("diagnose", "-", "--board", "nano", "--tegrastats", capture, stdin=LOG).out
    assert "GPU of nano (sm_53)" in said and "674 MB stayed free" in said
    assert "cannot be read" in jetfleet("diagnose", tmp_path, status=2).err


def test_it_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "jetfleet", "diagnose", "-"]
    imports = subprocess.run(command, input=LOG, capture_output=True, text=True).stderr
    assert "re2" in imports and not any(
        name in imports for name in ("sqlalchemy", "paramiko", "numpy", "PySide6")
    )


def test_the_users_own_rules_come_first_also_in_a_build(jetfleet, bench, host, store):
    (store.folder / "rules.toml").write_text(OWN_RULES, encoding="utf-8-sig")
    found = jetfleet("diagnose", "-", "--json", stdin=f"{LOG}no licence from lic1\n").json
    assert (found["cause"], found["explanation"]) == ("licence-server", "lic1 is down.")
    assert jetfleet("diagnose", "-", "--json", stdin="ERROR: camera 2 is warming up").json["cause"] == "none"
    host.wrap_trtexec("echo no licence from lic2; exit 1")
    assert bench.build(bench.model(), bench.add(host)).cause == "licence-server"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("no licence", "(?<!x)no", "look-ahead or look-behind"),
        ("line =", "lines =", "unknown key 'lines'"),
        ('fix = "Start it."', "", "the key 'fix' is missing"),
        ('fix = "Start it."', "fix = 3", "must be text"),
        ('fix = "Start it."', 'fix = "a"\nchecks = "b"', "unknown check 'b'"),
        ('fix = "Start it."', "fix = []", "needs an explanation and a fix"),
        ('fix = "Start it."', 'fix = "a"\nremedies = "b"', "unknown remedy 'b'"),
        ("[[cause]]", "[cause]", "brackets"),
        ("[marks]", "[marks", "line 2"),
    ],
)
def test_an_error_in_the_users_rules_is_named(jetfleet, store, old, new, words):
    (store.folder / "rules.toml").write_text(OWN_RULES.replace(old, new))
    assert words in jetfleet("diagnose", "-", stdin=LOG, status=2).err


def test_a_build_is_judged_despite_an_error_in_the_users_rules(bench, host, store):
    (store.folder / "rules.toml").write_text("[marks")
    assert bench.build(bench.model(), bench.add(host)).state == "ready"
    assert any(
        "rules.toml" in getattr(event, "text", "") for event in bench.events if getattr(event, "text", "")
    )


def test_nothing_is_installed_while_a_check_of_the_users_cannot_be_read(bench, host, store):
    bench.fleet([host], "net")
    (rules := store.folder / "rules.toml").write_text('[[cause]\nid = "slow"\ndespite_passing = "fell back"')
    [build] = bench.sync().builds
    assert build.state == "failed" and "rules.toml" in build.detail and not host.engine("net").exists()
    rules.unlink()
    assert [(build.origin, build.state) for build in bench.sync().builds] == [("reused", "ready")]


def test_a_report_contains_no_secret_and_no_markup(jetfleet, bench, host, tmp_path):
    lines = [
        "[E] <script>alert(1)</script> ``` **x**",
        f"[W] from 127.0.0.1 on {host.serial} in /home/alice/x, token=hunter2, https://bob:sesame@host/",
        "[W] tlt-model-key=opal and tlt-converter -d 3 -k ruby",
    ]
    script = "#!/bin/sh\n" + "".join(f"echo '{line}'\n" for line in lines)
    host.write(host.home / "tao-converter", f"{script}seq 30000; sleep 1.2; echo $2; exit 1").chmod(0o755)
    options = {"shapes": parse_shapes(["input_1=3x32x32"]), "outputs": ["a"], "key": ETLT_KEY}
    build = bench.build(bench.model("<b>", write_etlt(tmp_path / "a.etlt"), **options), bench.add(host))
    post = jetfleet("report", build.short_id, "--html", tmp_path / "a.html", "--markdown", "-").out
    page = (tmp_path / "a.html").read_text()
    for secret in (ETLT_KEY, "127.0.0.1", host.serial, "alice", "hunter2", "sesame", "opal", "ruby"):
        assert secret not in post + page
    assert (
        "<script>" not in page and "<b> on" not in page and "&lt;script&gt;" in page and "<polyline" in page
    )
    assert "### \\<b\\> on Nano" in post and "````text\n" in post and ">>> [E] <script>" in post
    assert "TensorRT: 8.2.1" in post and "lines left out" in post and len(post) < 32_000
    assert (
        "Choose another name"
        in jetfleet("report", build.short_id, "--html", tmp_path / "a.etlt", status=2).err
    )


def test_a_failure_names_the_command_that_repairs_it(jetfleet, bench, host):
    bench.add(host)
    bench.model(workspace_mb=64)
    host.wrap_trtexec(
        '[[ $* == *workspace=64* ]] && echo "[E] Could not find any implementation for node" && exit 1'
    )
    advice = re.search(r"256 MB and retry: `jetfleet (.*)`", jetfleet("build", "net", "nano", status=1).err)
    assert [build["state"] for build in jetfleet(*advice[1].split(), "--json").json] == ["ready"]
    assert bench.store.models.named("net").options.workspace_mb == 256


@pytest.mark.parametrize("nothing", ["", " \n\n", "\0" * 99], ids=["empty", "blank", "zeros"])
def test_an_empty_log_is_refused(jetfleet, nothing):
    assert "empty" in jetfleet("diagnose", "-", stdin=nothing, status=2).err


def test_a_rules_file_that_cannot_be_opened_is_not_taken_for_none(jetfleet, store):
    (store.folder / "rules.toml").symlink_to("on-a-share-that-is-not-mounted.toml")
    assert "rules.toml cannot be used" in jetfleet("diagnose", "-", stdin=LOG, status=2).err
