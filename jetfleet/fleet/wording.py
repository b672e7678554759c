"""The words for a board or a build that the window and the commands both show."""

from jetfleet.boards.inventory import Hardware
from jetfleet.boards.tegrastats import Sample
from jetfleet.models.network import dimensions_text
from jetfleet.models.shapes import engine_shapes, range_text
from jetfleet.models.version import ModelVersion
from jetfleet.store.boards import Board
from jetfleet.store.builds import Build, Handover
from jetfleet.text import duration_text, size_text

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
        parts = [build.detail, f"It ran in {latency_text(build)} (median).", place]
    elif build.state == "cancelled":
        parts = [build.detail or "The engine in use was not touched."]
    elif build.is_active:
        pending = build.handover == Handover.PENDING
        parts = ["Its model has not reached the board yet." if pending else None]
    else:
        parts = [build.detail, build.fix]
    return " ".join(filter(None, parts))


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
