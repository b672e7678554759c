"""Names what differs between two configurations, so that unlike things are never compared silently."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from jetfleet.diagnosis.figures import Figures
from jetfleet.errors import InputError
from jetfleet.fleet.builds.results import device_text, power_mode_text, precision_text
from jetfleet.fleet.results.configurations import Configuration
from jetfleet.models.assigned import with_options
from jetfleet.models.option_declaration import Keys
from jetfleet.models.version import ModelVersion, Role

# The figures already name these options.
_IN_THE_FIGURES = ("precision", "dla_core", "batch")
_ROLES = {"the model file": (Role.MODEL, Role.WEIGHTS), "the plugins": (Role.PLUGIN,)}
# What a user chooses between for one board.
_CHOICES: dict[str, Callable[[Figures], object]] = {"precision": precision_text, "runs on": device_text}
_CONDITIONS: dict[str, Callable[[Figures], object]] = {
    "batch": lambda figures: figures.batch,
    "power mode": power_mode_text,
    "timing": lambda figures: figures.timed_with or "as usual",
}


class Differences:
    """Compares the configurations of one model. Each result is a list of short phrases."""

    def __init__(self, versions: Sequence[ModelVersion]) -> None:
        self._versions = {each.number: each for each in versions}
        self._known: dict[object, list[str]] = {}

    def in_choice(self, before: Configuration, after: Configuration) -> list[str]:
        """Compares the precision and the processor."""
        return _changed(_CHOICES, before.figures, after.figures)

    def in_conditions(self, before: Configuration, after: Configuration) -> list[str]:
        """Compares how the engines were timed."""
        first, second = before.figures, after.figures
        found = _changed(_CONDITIONS, first, second)
        # Another power mode or JetPack has other clock speeds anyway.
        is_alike = (first.power_mode, before.kind) == (second.power_mode, after.kind)
        clocks = (lambda figures: figures.clocks) if is_alike else clock_mode
        return found + _changed({"clocks": clocks}, first, second)

    def in_model(self, before: Configuration, after: Configuration) -> list[str]:
        """Compares the files and the other build options. A new precision alone also makes a new version."""
        pair = tuple((each.version, repr(each.newest.request.options)) for each in (before, after))
        if pair not in self._known:
            first, second = map(self._as_built, (before, after))
            if first and second:
                self._known[pair] = _version_differences(first, second)
            else:
                self._known[pair] = [] if pair[0] == pair[1] else ["the model's version"]
        return self._known[pair]

    def _as_built(self, configuration: Configuration) -> ModelVersion | None:
        """Returns the version with the options of its assignment, or None if it is not known any more."""
        version = self._versions.get(configuration.version or 0)
        with suppress(InputError):
            return with_options(version, configuration.newest.request.options) if version else None
        return None

    def in_all(self, before: Configuration, after: Configuration) -> list[str]:
        parts = (self.in_model, self.in_choice, self.in_conditions)
        return [phrase for part in parts for phrase in part(before, after)]


def clock_mode(figures: Figures) -> str | None:
    """Returns `pinned` or `scaling`."""
    return figures.clocks and figures.clocks.partition(",")[0]


def _changed(aspects: dict[str, Callable[[Figures], object]], before: Figures, after: Figures) -> list[str]:
    values = ((name, read(before), read(after)) for name, read in aspects.items())
    return [f"{name} {old or 'unknown'} → {new or 'unknown'}" for name, old, new in values if old != new]


def _version_differences(first: ModelVersion, second: ModelVersion) -> list[str]:
    def hashes(version: ModelVersion, roles: Sequence[Role]) -> list[str]:
        return [file.sha256 for file in version.files_as(*roles)]

    def input_sizes(version: ModelVersion) -> list[list[int]]:
        """Leaves out the batch, which the figures name."""
        return [sizes[1:] or sizes for sizes in version.feed_shapes.values()]

    found = [name for name, roles in _ROLES.items() if hashes(first, roles) != hashes(second, roles)]
    if input_sizes(first) != input_sizes(second):
        found.append("the input size")
    old, new = first.options.chosen(), second.options.chosen()
    return found + [
        f"the option “{option.label}”"
        for option in old | new
        if option.keys is not Keys.NONE
        and option.name not in _IN_THE_FIGURES
        and old.get(option) != new.get(option)
    ]
