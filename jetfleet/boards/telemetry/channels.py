"""Splits a sample into channels. A channel is one curve of one chart."""

from collections.abc import Mapping

from jetfleet.boards.telemetry.tegrastats import TOTAL_RAILS, Sample

Channel = tuple[str, str]
# A time and its readings. A row without readings marks a gap.
Row = tuple[float, Mapping[Channel, float]]

MEMORY, LOAD, CORES, DLA, POWER = "Memory", "Load", "Cores", "DLA", "Power"
# The Temperature chart is a summary of the Sensors chart.
TEMPERATURE, SENSORS = "Temperature", "Sensors"
# The RAM in use, as a share of the board's own. It is computed for an overlay, and never recorded.
MEMORY_SHARE = "Memory in use"
UNITS = {
    MEMORY: "MB",
    MEMORY_SHARE: "%",
    LOAD: "%",
    CORES: "%",
    DLA: "MHz",
    TEMPERATURE: "°C",
    SENSORS: "°C",
    POWER: "W",
}
RAM, RAM_TOTAL = (MEMORY, "RAM"), (MEMORY, "Total")


def channels_of(sample: Sample) -> dict[Channel, float]:
    """Returns the sample's readings by channel, and omits the missing ones."""
    sensors = sample.live_temps_c
    rails = sorted(sample.power_mw.items(), key=lambda rail: rail[0] not in TOTAL_RAILS)
    readings = {
        RAM: sample.ram_used_mb,
        RAM_TOTAL: sample.ram_total_mb,
        (MEMORY, "Swap"): sample.swap_used_mb,
        (MEMORY, "Largest free blocks"): sample.largest_free_blocks_mb,
        (LOAD, "GPU"): sample.gpu_percent,
        (LOAD, "CPU"): sample.mean_cpu_percent,
        (LOAD, "EMC"): sample.emc_percent,
        **{(CORES, f"#{number}"): load for number, load in enumerate(sample.cpu_percent or ())},
        **{(DLA, f"DLA {core}"): clock for core, clock in sample.dla_mhz.items()},
        (TEMPERATURE, "GPU"): sensors.get("GPU", sensors.get("gpu")),
        (TEMPERATURE, "Hottest"): sample.hottest_c,
        **{(SENSORS, name): value for name, value in sensors.items()},
        # NC is a channel that is not connected.
        **{(POWER, name): milliwatts / 1000 for name, milliwatts in rails if name != "NC"},
    }
    return {channel: value for channel, value in readings.items() if value is not None}


def rows_of(at: float, sample: Sample, follows_gap: bool) -> list[Row]:
    """Returns the sample's row, after an empty row if it follows a gap."""
    row: Row = (at, channels_of(sample))
    return [(at - 0.1, {}), row] if follows_gap else [row]
