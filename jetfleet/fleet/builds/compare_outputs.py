"""Downloads the outputs of an engine's test runs, and compares them with ONNX Runtime's."""

from jetfleet.boards.replies.jobs import JobResult
from jetfleet.builders.build_record import Build
from jetfleet.builders.job import output_file
from jetfleet.diagnosis.figures import NOT_COMPARED_CAUSE, Agreement
from jetfleet.diagnosis.outputs.compare import Outputs, compare, summarise
from jetfleet.diagnosis.outputs.export_file import UnreadableOutputsError, read_exported
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.job_files import LARGEST_REPORT_BYTES, fetch_job_file
from jetfleet.fleet.builds.onnx_reference import (
    NoReferenceError,
)
from jetfleet.fleet.builds.prepare_inputs import expected_outputs, read_inputs_record, value_count
from jetfleet.fleet.lab import Lab
from jetfleet.text import counted, size_text

# The board writes each value as text.
_MOST_BYTES_PER_VALUE = 16


class NotComparedError(BoardError):
    """A planned comparison cannot finish, so the engine is not installed. `reason` is part of a sentence."""

    def __init__(self, reason: str) -> None:
        message = f"The engine ran, but its outputs could not be compared: {reason}."
        super().__init__(message, NOT_COMPARED_CAUSE)
        self.reason = reason


def compare_outputs(lab: Lab, build: Build, result: JobResult) -> tuple[str, str, list[Agreement]]:
    """Returns the overall outcome, a short description of it, and the result for each output.

    Raises BoardError if the comparison cannot finish.
    """
    scratch = lab.store.scratch(build.id)
    if not (record := read_inputs_record(scratch)):
        raise NotComparedError("the inputs of the test are missing or damaged on this computer")
    model = lab.store.models.of_build(build, record.version)
    network = model.network
    is_int8 = build.figures.precision == "int8" or network.quantized
    try:
        expected = expected_outputs(lab, model, scratch)
        actual = [_actual_outputs(lab, build, result, run, like) for run, like in enumerate(expected)]
        outputs = compare(
            expected, actual, network.picked_outputs, is_int8, record.is_seeded, network.quantized
        )
    except (NoReferenceError, UnreadableOutputsError) as error:
        raise NotComparedError(str(error)) from error
    except MemoryError:
        raise NotComparedError("this computer ran out of memory") from None
    inputs = "seeded input" if record.is_seeded else counted(len(expected), "run") + " of samples"
    return *summarise(outputs, inputs), outputs


def _actual_outputs(lab: Lab, build: Build, result: JobResult, run: int, expected: Outputs) -> Outputs:
    file, count = result["files"].get(output_file(run)), value_count(expected)
    if not file:
        raise UnreadableOutputsError("the load test wrote no output file")
    if file["size"] > LARGEST_REPORT_BYTES + _MOST_BYTES_PER_VALUE * count:
        raise UnreadableOutputsError(
            f"the load test wrote {size_text(file['size'])} for only {count:,} values"
        )
    fetched = fetch_job_file(lab, build, output_file(run), file["sha256"], file["size"])
    return read_exported(fetched.read_bytes(), expected)
