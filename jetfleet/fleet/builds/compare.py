"""Stage 5 of a build: compares the engine's outputs with ONNX Runtime's."""

from dataclasses import replace

from jetfleet.boards.replies.jobs import JobResult
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import DIFFERS, NOT_COMPARED, NOT_COMPARED_CAUSE
from jetfleet.diagnosis.verdict import Verdict, wrong_outputs
from jetfleet.errors import BoardError, UnusableBoardError
from jetfleet.fleet.builds.judge import Assessment, failure_of
from jetfleet.fleet.events import Activity
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import Role
from jetfleet.text import command_text


def compare_with_reference(lab: Lab, build: Build, passed: Assessment, result: JobResult) -> Assessment:
    """Fails the build if the outputs differ, or if a comparison was planned and cannot finish."""
    # If no comparison was possible, the check stage has already stored that outcome.
    assessment = passed if passed.figures.comparison else _compare(lab, build, passed, result)
    lab.store.job_logs(build.id).save_report(assessment.report)
    return assessment


def _compare(lab: Lab, build: Build, passed: Assessment, result: JobResult) -> Assessment:
    from jetfleet.fleet.builds.compare_outputs import compare_outputs  # NumPy is slow to import.

    lab.publish(Activity(build.id, "Comparing the outputs"))
    try:
        outcome, detail, outputs = compare_outputs(lab, build, result)
    except UnusableBoardError:
        raise
    except BoardError as error:
        verdict = replace(failure_of(error), cause=NOT_COMPARED_CAUSE)
        figures = replace(
            passed.figures, comparison=NOT_COMPARED, comparison_detail=getattr(error, "reason", None)
        )
        return Assessment(
            replace(verdict, fix=verdict.fix or _not_compared_fix(build)), figures, True, passed.report
        )
    figures = replace(passed.figures, comparison=outcome, comparison_detail=detail)
    verdict = _wrong_outputs(lab, build, detail, figures.precision) if outcome == DIFFERS else passed.verdict
    return Assessment(verdict, figures, report=replace(passed.report, outputs=outputs))


def _wrong_outputs(lab: Lab, build: Build, detail: str, precision: str | None) -> Verdict:
    """Returns the verdict, with a fix that can work for the model's options."""
    model = lab.store.models.of_build(build)
    has_samples = model.file_as(Role.SAMPLES) is not None
    if model.options.forces_sparsity:
        fix = (
            "Forced sparsity has set half of the weights to zero. Prune the model and use --sparsity enable. "
            "To measure only the speed, use --no-compare and build a trial."
        )
        return replace(wrong_outputs(detail, None, has_samples), fix=fix)
    # Another precision or calibration changes nothing if the file fixes the types or the scales.
    is_fixed_by_file = model.options.is_strongly_typed or model.network.quantized
    return wrong_outputs(detail, None if is_fixed_by_file else precision, has_samples)


def _not_compared_fix(build: Build) -> str:
    unchecked = command_text("model", "add", "--name", build.model, "--no-compare")
    return (
        "Nothing was installed. The next sync, or Rebuild in the window, repeats the comparison without "
        f"building again. To install this model's engines without a comparison, run {unchecked}."
    )
