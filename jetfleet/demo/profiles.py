"""The kinds of board in the simulated lab. Their files and versions are those of real releases."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Profile:
    name: str
    model: str
    compatible: tuple[str, ...]
    ram_mb: int
    cores: int
    l4t: str
    cuda: str
    cudnn: str
    tensorrt: str
    power_mode: str
    sensors: tuple[str, ...]
    ms_per_layer: float
    # Milliwatts when idle and at full load. Empty on releases that show the rails to root only.
    rails: dict[str, tuple[int, int]] = field(default_factory=dict)
    deepstream: str | None = None


NANO = Profile(
    name="nano",
    model="NVIDIA Jetson Nano Developer Kit",
    compatible=("nvidia,p3449-0000-b00+p3448-0000-b00", "nvidia,jetson-nano", "nvidia,tegra210"),
    ram_mb=3963,
    cores=4,
    l4t="32.7.1",
    cuda="10.2",
    cudnn="8.2.1.32",
    tensorrt="8.2.1.8",
    power_mode="MAXN",
    sensors=("PLL", "CPU", "PMIC", "GPU", "AO", "thermal"),
    ms_per_layer=0.9,
    rails={"POM_5V_IN": (1900, 6450), "POM_5V_GPU": (40, 3225), "POM_5V_CPU": (320, 900)},
    deepstream="6.0.1",
)
XAVIER_NX = Profile(
    name="nx",
    model="NVIDIA Jetson Xavier NX Developer Kit",
    compatible=("nvidia,p3509-0000+p3668-0000", "nvidia,p3509-0000+p3668-0001", "nvidia,tegra194"),
    ram_mb=6855,
    cores=6,
    l4t="35.4.1",
    cuda="11.4",
    cudnn="8.6.0.166",
    tensorrt="8.5.2.2",
    power_mode="MODE_20W_6CORE",
    sensors=("AUX", "CPU", "thermal", "AO", "GPU", "PMIC"),
    ms_per_layer=0.17,
)
ORIN_NANO = Profile(
    name="orin",
    model="NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super",
    compatible=("nvidia,p3768-0000+p3767-0005-super", "nvidia,p3767-0005", "nvidia,tegra234"),
    ram_mb=7620,
    cores=6,
    l4t="36.4.3",
    cuda="12.6",
    cudnn="9.3.0.75",
    tensorrt="10.3.0.30",
    power_mode="25W",
    sensors=("cpu", "soc2", "soc0", "gpu", "tj", "soc1"),
    ms_per_layer=0.09,
    rails={"VDD_IN": (4100, 14500), "VDD_CPU_GPU_CV": (800, 6700), "VDD_SOC": (1240, 2800)},
    deepstream="7.1.0",
)
AGX_XAVIER = Profile(
    name="agx",
    model="Jetson-AGX",
    compatible=("nvidia,galen", "nvidia,jetson-xavier", "nvidia,p2822-0000+p2888-0001", "nvidia,tegra194"),
    ram_mb=15825,
    cores=8,
    l4t="32.5.1",
    cuda="10.2",
    cudnn="8.0.0.180",
    tensorrt="7.1.3.0",
    power_mode="MODE_30W_ALL",
    sensors=("AO", "GPU", "Tdiode", "PMIC", "AUX", "CPU", "thermal", "Tboard"),
    ms_per_layer=0.11,
)

LAB = (NANO, XAVIER_NX, ORIN_NANO, NANO, AGX_XAVIER)
