"""The headline and the detail of a build, from records and from the rules' own texts."""

import re
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest

import jetfleet
from jetfleet.builders.build_record import Build, Request
from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.figures import AGREES, NOT_COMPARED, PARTLY_COMPARED, Figures
from jetfleet.diagnosis.logs.saved_log import notable_lines
from jetfleet.diagnosis.root_cause import diagnose_log
from jetfleet.diagnosis.rules import Rules
from jetfleet.messages.plain_text import plain_detail
from jetfleet.messages.verdicts import advice_of, cause_label, headlines, verdict_of, verdict_of_obstacle
from jetfleet.models.network import CAFFE, DLR, ETLT, ONNX, UFF
from jetfleet.planning.engine_status import Obstacle

RULES = Rules({})
BUILD = Build("0" * 32, "id", "nano", None, "net", 1, "key", Request("~/net.engine"), 0)
READY = replace(BUILD, state="ready", cause="none", latency_ms=12.34, figures=Figures(comparison=AGREES))
NO_PLUGIN = "[E] getPluginCreator could not find plugin BatchedNMSDynamic_TRT version 1"


def attempts(*sizes_mb, step="build"):
    return [{"step": step, "workspace_mb": size, "status": -9, "seconds": 1} for size in sizes_mb]


def failed(cause, detail, **more):
    return replace(BUILD, state="failed", cause=cause, detail=detail, **more)


def diagnosed(log, model_format=None):
    lines = notable_lines(BytesIO(log.encode()), "The log", RULES)
    found = diagnose_log(lines, RULES, FailureContext(model_format=model_format))
    return f"{found.explanation} {found.fix}"


def test_every_cause_of_the_rules_and_of_the_code_has_a_headline():
    source = "".join(path.read_text() for path in Path(jetfleet.__file__).parent.rglob("*.py"))
    patterns = (
        r'(?:cause(?:: str)? ?[=!]=? ?|_CAUSE = |_FAILED = |from_cause\()"([a-z0-9-]+)"',
        r'Verdict\(\s*"\w+",\s*"([a-z0-9-]+)"',
        r'\b(?:Finding|BoardError|finding)\((?:[^()]|\([^()]*\))*?,\s*"([a-z0-9]+(?:-[a-z0-9]+)+)"',
    )
    in_code = {cause for pattern in patterns for cause in re.findall(pattern, source)}
    assert {"wrong-outputs", "application-failed", "not-compared", "wrong-key"} <= in_code
    assert in_code | RULES.causes.keys() | {sign.cause for sign in RULES.signs} == headlines().keys()
    assert not [text for texts in headlines().values() for text in texts if re.search(r"\w-\w|`|\.$", text)]


def test_a_cause_of_the_users_own_rules_is_shown_in_words():
    verdict = verdict_of(failed("licence-server", "lic-1 is down."))
    assert verdict[:2] == ("Licence server", "lic-1 is down.")
    assert (cause_label("licence-server"), cause_label(None)) == ("licence server", "cause not known")


def test_every_explanation_of_the_rules_gives_a_short_and_plain_detail():
    texts = [(cause.id, text) for cause in RULES.causes.values() for text in cause.explanation]
    for cause, text in [*texts, *((sign.cause, text) for sign in RULES.signs for text in sign.explanation)]:
        detail = verdict_of(failed(cause, text, fix=RULES.causes[cause].fix[-1])).detail
        assert 0 < len(detail) < 260 and "`" not in detail and " --" not in detail, text


def test_a_build_that_ran_out_of_memory_gives_its_figures():
    detail = (
        "The tool was killed. The kernel does this when the board runs out of memory. "
        "RAM peaked at 3964 of 3964 MB, and swap at 1982 of 1982 MB."
    )
    build = failed("out-of-memory", detail, attempts=attempts(960, 240, 64))
    assert verdict_of(build)[:2] == (
        "Out of memory",
        "Memory ran out at all three workspace sizes, down to 64 MB. "
        "RAM peaked at 3964 of 3964 MB, and swap at 1982 of 1982 MB.",
    )
    at_the_test = replace(build, attempts=[*attempts(960, 240), *attempts(None, step="run")])
    assert verdict_of(at_the_test).detail.startswith("The engine was built, but there was too little memory")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (
            "nano has no trtexec. Run `sudo apt install x. y` on it. Then wait.",
            "nano has no trtexec. Then wait.",
        ),
        ("It is in use. Replace it with --take-over, or wait.", "It is in use."),
        ("Add a CMake (--cmake).", "Add a CMake."),
        ("Build 0a1b2c3d on nano failed.", "The build on nano failed."),
        (f"/home/a/.jetfleet/files/{'ab' * 32}/net.onnx is gone.", "…/net.onnx is gone."),
        ("TensorRT 8.2.1 is old. A. B has 3 MB. C.", "TensorRT 8.2.1 is old. B has 3 MB."),
        (
            "The first error is “[01/02 10:00] [E] [TRT] Bad. Very `bad`.”.",
            "The first error is “Bad. Very 'bad'.”.",
        ),
    ],
)
def test_a_detail_has_no_commands_hashes_or_long_paths(text, plain):
    assert plain_detail(text) == plain


def test_an_unknown_cause_shows_its_step_and_its_first_error_and_has_advice_on_request():
    build = failed(
        "unknown",
        "The cause is not known. It failed while building the engine. It stopped at the layer a. "
        "The first error is “[E] Odd”.",
        fix="Run `jetfleet doctor`.",
    )
    assert verdict_of(build)[:2] == (
        "Failed, for an unknown reason",
        "It failed while building the engine. The first error is “Odd”.",
    )
    assert advice_of(build) == f"{build.detail}\n\nRun “jetfleet doctor”."
    assert verdict_of(failed("unknown", "nano does not answer.")).headline == "The build could not run"
    assert verdict_of_obstacle(Obstacle("It failed before.", "unknown", build)) == verdict_of(build)


def test_a_wholly_good_build_has_its_latency_as_the_headline():
    assert verdict_of(READY) == ("Ready: 12.3 ms", "Its outputs agree with ONNX Runtime's.", False)


@pytest.mark.parametrize(
    ("changes", "headline", "words"),
    [
        (
            {
                "figures": Figures(
                    comparison=NOT_COMPARED,
                    comparison_detail="ONNX Runtime cannot run the model (This is an invalid model. Error)",
                )
            },
            "Ready, outputs not checked",
            "not compared: ONNX Runtime cannot run the model. It runs in 12.3 ms.",
        ),
        ({"figures": Figures(comparison=PARTLY_COMPARED)}, "Ready, some outputs not checked", "could not be"),
        (
            {"reduced_workspace_mb": 240, "attempts": attempts(960, 240)},
            "Ready, with a reduced workspace",
            "240 MB instead of 960 MB",
        ),
        ({"reduced_workspace_mb": 240}, "Ready, with a reduced workspace", "is 240 MB, and"),
        ({"attempts": attempts(960, 960)}, "Ready, after a retry", "at attempt 2"),
        (
            {"detail": "Other accounts cannot read it. Give access."},
            "Ready, with a warning",
            "cannot read it. It",
        ),
        (
            {"figures": Figures(timing_only=True), "request": Request(None)},
            "Trial passed, for timing only",
            "no real weights",
        ),
    ],
)
def test_anything_unchecked_reduced_or_retried_is_a_caveat(changes, headline, words):
    verdict = verdict_of(replace(READY, **changes))
    assert (verdict.headline, verdict.has_caveat) == (headline, True) and words in verdict.detail


def test_only_a_tao_model_is_told_that_its_key_is_not_the_problem():
    assert "key" not in diagnosed(NO_PLUGIN, ONNX) + diagnosed(NO_PLUGIN)
    for said in (
        diagnosed(NO_PLUGIN, ETLT),
        diagnosed(f"{NO_PLUGIN}\n[ERROR] please check the encoding key"),
    ):
        assert "The model key is not the problem" in said


@pytest.mark.parametrize("model_format", [ONNX, CAFFE, UFF, ETLT, DLR])
def test_a_builds_advice_names_no_tool_of_another_format_or_builder(model_format):
    foreign = "TAO converter|--allowGPUFallback|--plugins|--loadEngine|Greengrass|initLibNvInferPlugins"
    if model_format != ONNX:
        foreign += "|onnxsim|opset|polygraphy"
    if model_format in (ETLT, DLR):
        foreign += "|trtexec"
    for log in (
        "[E] UffParser: Validator error: a: Unsupported operation _Cast",
        "[E] UffParser: Parser error: a is odd",
        "[E] could not parse layer type Odd",
        "[E] getPluginCreator could not find plugin Odd_TRT version 1",
        "[E] Try increasing the workspace size",
        "[E] Error Code 2: Internal Error (Assertion a failed.)",
        "[E] DLA validation failed",
        "NvRmGpuLibOpen failed",
        "[E] Odd\n[E] Parsing model failed",
        "[E] Odd\n[E] Building engine failed",
        "[E] Odd error in enqueue",
    ):
        assert not re.findall(foreign, diagnosed(log, model_format)), log
