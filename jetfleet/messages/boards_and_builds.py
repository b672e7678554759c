"""Describes boards, models and builds in words, for both the window and the commands."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from jetfleet.boards.board import Board
from jetfleet.boards.facts import Hardware
from jetfleet.boards.loader_errors import load_problem
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.builders.build_record import APPLICATION_FAILED, Build, ExistingEngine, SubmitState
from jetfleet.diagnosis.figures import AGREES, NOT_COMPARED, PARTLY_COMPARED
from jetfleet.models.network import FORMAT_NAMES, Network, dimensions_text
from jetfleet.models.shapes import range_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.setup import Setup
from jetfleet.text import counted, duration_text, listed, size_text

if TYPE_CHECKING:
    from jetfleet.builders.base import Finding

# Shown instead of a value that is unknown.
ABSENT = "–"
# The note that is always shown beside "ready", by the result of the comparison.
UNCHECKED_MARKS: dict[str | None, str] = {
    NOT_COMPARED: "outputs not checked",
    PARTLY_COMPARED: "some outputs not checked",
}
_COMPARISON_OPENINGS: dict[str | None, str] = {
    AGREES: "The outputs agree with ONNX Runtime's",
    PARTLY_COMPARED: "Some of the outputs agree with ONNX Runtime's",
    NOT_COMPARED: "The outputs were not compared:",
}


def join_sentences(*sentences: str | None) -> str:
    """Joins the sentences with spaces, and skips those that are empty or None."""
    return " ".join(filter(None, sentences))


def module_text(board: Board) -> str:
    if name := board.hardware.module or board.hardware.model:
        return f"{name} ({board.hardware.variant})" if board.hardware.variant else name
    if board.seen_at is None:
        return ABSENT
    return "Unknown Jetson" if board.stack.l4t else "Not a Jetson"


def jetpack_text(board: Board) -> str:
    return board.stack.jetpack or ("unknown" if board.stack.l4t else ABSENT)


def megabytes_text(megabytes: int | None) -> str:
    return ABSENT if megabytes is None else size_text(megabytes << 20)


def board_facts(board: Board) -> list[tuple[str, str]]:
    """Returns a label and a value for each fact about the board."""
    hardware, stack = board.hardware, board.stack
    not_installed = "not installed" if board.seen_at else None
    problem = load_problem(board.status.loader_errors, stack)
    facts = {
        "Module": module_text(board),
        "Device tree": hardware.model,
        "Serial number": hardware.serial,
        "Compute capability": hardware.compute_capability,
        "DLA cores": hardware.dla_cores,
        "Power mode": hardware.power_mode,
        "JetPack": jetpack_text(board),
        "L4T": stack.l4t,
        "CUDA": stack.cuda or not_installed,
        "cuDNN": stack.cudnn or not_installed,
        "TensorRT": f"{stack.tensorrt}, but {problem.reason}" if problem else stack.tensorrt or not_installed,
        "DeepStream": stack.deepstream or not_installed,
        "RAM": megabytes_text(hardware.ram_mb),
        "Swap": _swap_text(hardware),
        "Free disk": megabytes_text(hardware.disk_free_mb),
        "System": ", ".join(filter(None, [hardware.system, hardware.architecture])),
        "Host name": hardware.hostname,
        "Address": board.display_address,
    }
    return [(label, ABSENT if value in (None, "") else str(value)) for label, value in facts.items()]


def inputs_text(model: ModelVersion) -> str:
    """Returns the shape of each of the model's inputs."""
    texts = {name: dimensions_text(dimensions) for name, dimensions in model.network.inputs.items()}
    texts |= {name: range_text(shape) for name, shape in model.shapes.items()}
    batch = f", batch {model.batch}" if model.has_implicit_batch else ""
    return "; ".join(f"{name}={text}" for name, text in texts.items()) + batch


def network_text(network: Network) -> str:
    """Describes a model file: its format and its inputs."""
    text = FORMAT_NAMES[network.format]
    if network.opset:
        text += f" opset {network.opset}"
    if network.is_ultralytics:
        text += ", exported by Ultralytics"
    if network.side_files:
        text += f", with {counted(len(network.side_files), 'data file')}"
    inputs = ", ".join(f"{name} {dimensions_text(sizes)}" for name, sizes in network.inputs.items())
    return f"{text}. Inputs: {inputs}" if inputs else f"{text}. The file does not list its inputs."


def builder_text(model: ModelVersion) -> str:
    # Imported here, because most commands need no builder and start sooner without them.
    from jetfleet.builders.registry import usual_builder

    core = model.options.dla_core
    return usual_builder(model.resolve()).name + ("" if core is None else f", DLA {core}")


def findings_texts(by_board: Mapping[str, Sequence["Finding"]]) -> list[tuple[str, bool]]:
    """Returns the text of each finding, and whether it blocks the build.

    A finding that applies to several boards is listed once.
    """
    alike: dict[str, list[tuple[str, Finding]]] = {}
    for board, found in by_board.items():
        for each in {each.text: each for each in found}.values():
            alike.setdefault(each.text.replace(board, ""), []).append((board, each))
    texts = []
    for (name, first), *others in alike.values():
        text = first.text
        if name not in text:
            text = f"On {listed([name, *(board for board, _ in others)])}: {text}"
        elif others:
            text += f" This also applies to {listed([board for board, _ in others])}."
        texts.append((text, first.refuses))
    return texts


def checks_text(build: Build) -> str:
    """Describes how the engine's outputs compared, and how many layers did not run on the DLA."""
    figures, sentences = build.figures, []
    if opening := _COMPARISON_OPENINGS.get(figures.comparison):
        sentences.append(f"{opening} {figures.comparison_detail}.")
    if figures.gpu_layer_count:
        sentences.append(f"{counted(figures.gpu_layer_count, 'layer')} fell back to the GPU.")
    elif figures.gpu_layer_count == 0:
        sentences.append("All layers run on the DLA.")
    return " ".join(sentences)


def latency_text(build: Build) -> str:
    return ABSENT if build.latency_ms is None else f"{build.latency_ms:.2f} ms"


def state_text(build: Build) -> str:
    """Returns the build's state and duration, such as `failed after 6:12`."""
    if build.is_active:
        return "cancelling" if build.cancel_requested else build.state
    state = "trial passed" if build.trial and build.state == "ready" else build.state
    timed = f"{state} after {duration_text(build.duration_s)}" if build.duration_s else state
    return ", ".join(filter(None, [timed, unchecked_mark(build)]))


def unchecked_mark(build: Build) -> str | None:
    """Returns a note such as `outputs not checked` if the build is ready but was not fully compared."""
    return UNCHECKED_MARKS.get(build.figures.comparison) if build.state == "ready" else None


def marked_state_text(build: Build) -> str:
    """Returns the build's state and its note, such as `ready, outputs not checked`."""
    return ", ".join(filter(None, [build.state, unchecked_mark(build)]))


def outcome_text(build: Build) -> str:
    """Describes the result of a build and, after a failure, what to do."""
    if build.state == "ready":
        return _ready_text(build)
    if build.cause == APPLICATION_FAILED and build.has_passed:
        installed = "" if build.trial else f", and is installed at {build.engine_path}"
        return join_sentences(f"The engine passed its test{installed}.", build.detail, build.fix)
    if not build.is_active:
        return _failure_text(build)
    if build.handover == SubmitState.PENDING:
        return f"The {upload_noun(build)} has not been uploaded to the board yet."
    return ""


def _ready_text(build: Build) -> str:
    install = "A trial installs nothing." if build.trial else f"Installed at {build.engine_path}"
    if build.figures.timing_only:
        install = f"Timing only: the model has no real weights or INT8 scales. {install}"
    if build.restart_needed:
        install += " (restart needed for a running application to load it)"
    if build.detail:
        install = f"{install.removesuffix('.')}. {build.detail}"
    latency = f"It ran in {latency_text(build)} (median)."
    return join_sentences(origin_text(build), reduced_text(build), latency, checks_text(build), install)


def _failure_text(build: Build) -> str:
    sentences = [summary_text(build), build.fix]
    if build.request.is_rollback and not build.has_passed:
        sentences.insert(0, "The rollback was not done, so the installed engine is unchanged.")
    # If the build recorded the application's state, its detail already says this.
    if build.restart_needed and not build.application:
        sentences.append("The application did not start again.")
    return join_sentences(*sentences)


def upload_noun(build: Build) -> str:
    """Returns the name of what the build uploads to its board."""
    return "model" if build.is_native else "engine"


def summary_text(build: Build) -> str:
    """Describes a build that produced no engine."""
    return join_sentences(build.detail or "The installed engine was not changed.", _attempts_text(build))


def reduced_text(build: Build) -> str:
    """Returns a warning if the engine was built with a smaller workspace than planned."""
    if not build.reduced_workspace_mb:
        return ""
    return join_sentences(
        f"Memory ran out, so the engine has a reduced workspace of {build.reduced_workspace_mb} MB "
        "and may be slower.",
        _attempts_text(build),
    )


def boards_to_restart_text(builds: Sequence[Build]) -> str:
    """Lists the boards whose application must be restarted to load a new engine."""
    return ", ".join(
        dict.fromkeys(build.board for build in builds if build.state == "ready" and build.restart_needed)
    )


def ready_remarks(builds: Sequence[Build]) -> list[str]:
    """Returns the warnings about the builds that are ready, without duplicates."""
    ready = [build for build in builds if build.state == "ready"]
    unchecked = [
        f"{build.model} is ready, with {mark}: {build.figures.comparison_detail}."
        for build in ready
        if (mark := unchecked_mark(build))
    ]
    return [*dict.fromkeys([*unchecked, *(build.detail for build in ready if build.detail)])]


def kept_text(source: ExistingEngine) -> str:
    """Says where an engine that is kept for a rollback came from."""
    if source.key is None:
        return "made by hand, modified, or from another lab"
    return f"version {source.model_version}" if source.model_version else "built by jetfleet"


def occupant_text(board: Board, active: Sequence[Build], lab_id: str) -> str:
    """Describes the job that the board is running, and whose job it is."""
    # The database shows this lab's own builds sooner than a scan does.
    own = next((build for build in active if build.board_id == board.id and build.state == "running"), None)
    occupant = board.status.occupant if board.state == "online" else None
    if occupant and occupant["lab"] != lab_id and not own:
        return f"{occupant['label']} for {occupant['owner']}"
    return f"{own.model} (this lab)" if own else ""


def setup_facts(setup: Setup) -> list[tuple[str, str]]:
    """Returns a label and a value for each item that the set-up sets."""
    words = {True: "yes", False: "no", None: None}
    facts = {
        "Power mode": setup.power_mode,
        "jetson_clocks": words[setup.jetson_clocks],
        "Swap file": None if setup.swap_mb is None else megabytes_text(setup.swap_mb),
        "Stop command": setup.stop_command,
        "Start command": setup.start_command,
        "Health command": setup.health_command,
        "Health check": setup.health_command
        and "passes within {} s, and keeps passing for {} s".format(*setup.health_times),
        "Log command": setup.log_command,
        "Stop the desktop": words[setup.stop_desktop],
        "Open-source plugins": setup.oss_plugins.text if setup.oss_plugins else None,
        "CMake": setup.cmake.text if setup.cmake else None,
    }
    files = [("File", f"{file.name} at {path}") for path, file in setup.files.items()]
    waiting = [("Awaiting approval", ", ".join(setup.unapproved))] if setup.unapproved else []
    return [(label, value) for label, value in facts.items() if value] + files + waiting


def origin_text(build: Build) -> str:
    """Says where the engine came from, unless the build made it."""
    source = build.request.source
    if source and build.request.is_rollback:
        return f"Rolled back to the earlier engine ({kept_text(source)})."
    if build.request.is_rollback:
        return f"Rolled back to version {build.model_version}, whose engine was built again."
    if build.request.is_recheck:
        return "Checked the installed engine again."
    return f"Reused the engine built on {source.built_on}." if source else ""


def _attempts_text(build: Build) -> str:
    sizes = [f"{each['workspace_mb']} MB" for each in build.attempts if each["workspace_mb"]]
    return f"Workspaces tried: {', '.join(sizes)}." if len(sizes) > 1 else ""


def readings_text(sample: Sample) -> str:
    readings = [f"RAM {sample.ram_used_mb}/{sample.ram_total_mb} MB"]
    if sample.gpu_percent is not None:
        readings.append(f"GPU {sample.gpu_percent}%")
    if sample.live_temps_c:
        readings.append(f"{max(sample.live_temps_c.values()):.0f} °C")
    return "  ".join(readings)


def _swap_text(hardware: Hardware) -> str:
    if hardware.swap_mb == 0:
        return "none"
    total = megabytes_text(hardware.swap_mb)
    return f"{total}, including {megabytes_text(hardware.zram_mb)} of zram" if hardware.zram_mb else total
