"""Computes the keys of engines and caches. Two files with the same key are interchangeable.

An engine key has the form RECIPE-PLATFORM-POWER. The engine path and an automatic workspace size are not part
of it.
"""

from dataclasses import asdict
from functools import lru_cache

from jetfleet.boards.environment import Environment
from jetfleet.models.option_declaration import Keys
from jetfleet.models.version import ModelVersion, ResolvedModel, Role, digest

# These options are part of every timing key. Any other option is part of it only if it is not at its default.
_ALWAYS_IN_TIMING_KEY = ("precision", "extra_arguments", "dla_core")


def engine_key(model: ResolvedModel, environment: Environment) -> str:
    return f"{recipe(model)}-{environment_key(environment)}"


# A plan asks once for each board. A resolved model never changes, and is hashed by its identity.
@lru_cache(maxsize=1024)
def recipe(model: ResolvedModel) -> str:
    """Returns the part of an engine key that comes from the model's files and options.

    It does not depend on whether a board uses trtexec or the Python API, because both make the same engine.
    """
    options = model.options
    # A mean image changes an engine only through the calibration images.
    unused = (Role.SAMPLES,) if model.file_as(Role.CALIBRATION_DATA) else (Role.SAMPLES, Role.MEAN_IMAGE)
    contents = [
        (file.role, file.sha256) for file in model.files if file.role not in (*unused, Role.COMPANION)
    ]
    # Defaults are excluded, so that adding an option to jetfleet does not change existing keys.
    asked = {option.name: value for option, value in options.chosen().items() if option.keys is not Keys.NONE}
    preprocess = model.file_as(Role.CALIBRATION_DATA) and options.preprocess
    return _short([contents, asked, model.shapes, preprocess])


def version_key(version: ModelVersion) -> str:
    """Returns a key that is the same for two versions if they give every board the same engine."""
    return recipe(version.stored.with_every_file)


def companions_key(version: ModelVersion) -> str:
    """Returns a key for the version's companion files. It is empty if there are none."""
    contents = version.contents_as(Role.COMPANION)
    return _short(sorted(contents)) if contents else ""


def environment_key(environment: Environment) -> str:
    """Returns the PLATFORM-POWER part of an engine key, which is the same for twins.

    A board whose module or TensorRT is unknown has no twins, so its id is used.
    """
    module = environment.module if environment.module and environment.stack.tensorrt else environment.board_id
    # The JetPack name is excluded. It may come from a table that a later jetfleet release corrects.
    stack = asdict(environment.stack) | {"jetpack": None}
    # A variant changes the GPU as a power mode does. In this part, it makes no installed engine stale.
    power = [environment.power_mode, environment.variant] if environment.variant else environment.power_mode
    return f"{_short([module, stack])}-{_short(power)}"


def recipe_of(key: str) -> str:
    return key.partition("-")[0]


def platform_of(key: str) -> str:
    return key.split("-")[1]


def without_power_mode(key: str | None) -> str:
    """Returns the key without its POWER part.

    An engine still works in another power mode, although a build in that mode might choose other kernels.
    """
    return (key or "").rpartition("-")[0]


def kept_key(sha256: str) -> str:
    """Returns the key of an engine that a rollback restored. It may be hand-made, so twins do not get it."""
    return f"kept-{sha256}"


def timing_name(model: ResolvedModel, environment: Environment) -> str:
    """Returns the name of the build's timing cache. Different models can share a cache of the same name."""
    options = model.options
    flags = [getattr(options, name) for name in _ALWAYS_IN_TIMING_KEY] + sorted(
        (option.name, value)
        for option, value in options.chosen().items()
        if option.keys is Keys.ENGINE_AND_TIMING and option.name not in _ALWAYS_IN_TIMING_KEY
    )
    return f"timing-{environment_key(environment)}-{_short(flags)}"


def calibration_name(model: ResolvedModel, environment: Environment) -> str:
    """Returns the name of the calibration cache. It is valid on any board with the same TensorRT release."""
    files = model.files_as(Role.MODEL, Role.WEIGHTS, Role.CALIBRATION_DATA, Role.MEAN_IMAGE)
    contents = [file.sha256 for file in files]
    release = environment.stack.tensorrt or environment.board_id
    return f"calibration-{_short([contents, model.feed_shapes, model.options.preprocess, release])}"


def cache_key(name: str, model_name: str) -> str:
    """Returns the key of a model's cache file on the desktop.

    A board keeps one file for each name. The desktop keeps one for each name and model, because a model's own
    cache speeds up its build most.
    """
    return f"{name}-{_short(model_name)}"


def _short(value: object) -> str:
    return digest(value)[:20]
