"""The words for a board or a build that the window and the commands both show."""

from collections.abc import Sequence

from jetfleet.boards.board import Board
from jetfleet.boards.inventory import Hardware
from jetfleet.boards.tegrastats import Sample
from jetfleet.builders.build import Build, Handover, Source
from jetfleet.models.network import dimensions_text
from jetfleet.models.shapes import engine_shapes, range_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.setup import Setup
from jetfleet.text import command_text, duration_text, size_text

ABSENT = "–"


def module_text(board: Board) -> str:
    if name := board.hardware.module or board.hardware.model:
        return name
    if board.seen_at is None:
        return ABSENT
    return "Unknown Jetson" if board.stack.l4t else "Not a Jetson"


def jetpack_text(board: Board) -> str:
    return board.stack.jetpack or ("unknown" if board.stack.l4t else ABSENT)


def megabytes_text(megabytes: int | None) -> str:
    return ABSENT if megabytes is None else size_text(megabytes << 20)


def board_facts(board: Board) -> list[tuple[str, str]]:
    """Everything that is known of it, labelled."""
    hardware, stack = board.hardware, board.stack
    facts = {
        "Module": module_text(board),
        "Device tree": hardware.model,
        "Serial number": hardware.serial,
        "Compute capability": hardware.compute_capability,
        "DLA cores": hardware.dla_cores,
        "Power mode": hardware.power_mode,
        "JetPack": jetpack_text(board),
        "L4T": stack.l4t,
        "CUDA": stack.cuda or "not installed",
        "cuDNN": stack.cudnn or "not installed",
        "TensorRT": stack.tensorrt or "not installed",
        "DeepStream": stack.deepstream or "not installed",
        "RAM": megabytes_text(hardware.ram_mb),
        "Swap": _swap_text(hardware),
        "Free disk": megabytes_text(hardware.disk_free_mb),
        "System": ", ".join(filter(None, [hardware.system, hardware.architecture])),
        "Host name": hardware.hostname,
        "Address": f"{board.address} via {board.jump}" if board.jump else board.address,
    }
    return [(label, ABSENT if value in (None, "") else str(value)) for label, value in facts.items()]


def inputs_text(model: ModelVersion) -> str:
    shapes = engine_shapes(model.network, model.options.shapes)
    return "; ".join(
        f"{name}={range_text(shapes[name]) if name in shapes else dimensions_text(dimensions)}"
        for name, dimensions in model.network.inputs.items()
    )


def latency_text(build: Build) -> str:
    return ABSENT if build.latency_ms is None else f"{build.latency_ms:.2f} ms"


def state_text(build: Build) -> str:
    """Such as `failed after 6:12`."""
    if build.is_active:
        return "cancelling" if build.cancel_requested else build.state
    state = "trial passed" if build.trial and build.state == "ready" else build.state
    return f"{state} after {duration_text(build.duration_s)}" if build.duration_s else state


def outcome_text(build: Build) -> str:
    if build.state == "ready":
        place = "A trial installs nothing." if build.trial else f"Installed at {build.engine_path}"
        parts = [_origin_text(build), reduced_text(build), f"It ran in {latency_text(build)} (median)."]
        parts.append(
            f"{place} (restart needed: a running application still has the old engine)"
            if build.restart_needed
            else place
        )
    elif build.is_active:
        pending = build.handover == Handover.PENDING
        parts = [
            f"Its {'model' if build.is_native else 'engine'} has not reached the board yet."
            if pending
            else ""
        ]
    else:
        parts = [
            "The rollback was not made, and the engine in use stays." * build.request.is_rollback,
            summary_text(build),
            build.fix or "",
            "The application did not start again." * build.restart_needed,
        ]
    return " ".join(filter(None, parts))


def summary_text(build: Build) -> str:
    """Of a build that made no engine."""
    return " ".join(
        filter(None, [build.detail or "The engine in use was not touched.", _attempts_text(build)])
    )


def reduced_text(build: Build) -> str:
    if not build.reduced_workspace_mb:
        return ""
    reduced = (
        f"Memory ran out, so it has a reduced workspace of {build.reduced_workspace_mb} MB and may be slower."
    )
    return f"{reduced} {_attempts_text(build)}".strip()


def boards_to_restart_text(builds: Sequence[Build]) -> str:
    return ", ".join(
        dict.fromkeys(build.board for build in builds if build.state == "ready" and build.restart_needed)
    )


def memory_offers_text(build: Build) -> str:
    swap, desktop = (
        command_text("setup", "set", build.board, *words)
        for words in (["--swap", "4096"], ["--stop-desktop"])
    )
    return f"What can help: swap, with {swap}; or stopping the board's desktop for builds, with {desktop}."


def kept_text(source: Source) -> str:
    if source.key is None:
        return "hand-made, altered or another lab's"
    return f"version {source.model_version}" if source.model_version else "built by jetfleet"


def occupant_text(board: Board, active: Sequence[Build], lab_id: str) -> str:
    """Whose job the board is running. This lab's own are known sooner than a scan can tell."""
    own = next((build for build in active if build.board_id == board.id and build.state == "running"), None)
    occupant = board.status.occupant if board.state == "online" else None
    if occupant and occupant["lab"] != lab_id and not own:
        return f"{occupant['label']} for {occupant['owner']}"
    return f"{own.model} (this lab)" if own else ""


def setup_facts(setup: Setup) -> list[tuple[str, str]]:
    words = {True: "yes", False: "no", None: None}
    facts = {
        "Power mode": setup.power_mode,
        "jetson_clocks": words[setup.jetson_clocks],
        "Swap file": None if setup.swap_mb is None else megabytes_text(setup.swap_mb),
        "Stop command": setup.stop_command,
        "Start command": setup.start_command,
        "Stop the desktop": words[setup.stop_desktop],
    }
    files = [("File", f"{file.name} at {path}") for path, file in setup.files.items()]
    return [(label, value) for label, value in facts.items() if value] + files


def _origin_text(build: Build) -> str:
    source = build.request.source
    if source and build.request.is_rollback:
        return f"Rolled back to the earlier engine ({kept_text(source)})."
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
    return f"{total}, of which zram {megabytes_text(hardware.zram_mb)}" if hardware.zram_mb else total
