"""Compares an installed engine with the model that is assigned to its path."""

from jetfleet.boards.status import EngineFile
from jetfleet.builders.build_record import Build
from jetfleet.builders.cache_keys import recipe, recipe_of
from jetfleet.models.version import ModelVersion, Role, digest

_NO_COMPARISON, _DEFAULT_INPUTS = "off", "default"
# The board stores this instead of the check key after the installed engine has given wrong outputs.
FAILED_CHECK = "failed"


def check_key(model: ModelVersion) -> str:
    """Returns a key for the inputs that this version is compared on. The board stores it with the engine."""
    if not model.options.compare:
        return _NO_COMPARISON
    samples = model.file_as(Role.SAMPLES)
    mean_image = [file.sha256 for file in model.files_as(Role.MEAN_IMAGE)]
    return (
        digest([samples.sha256, model.options.preprocess, *mean_image])[:20] if samples else _DEFAULT_INPUTS
    )


def needs_new_check(model: ModelVersion, engine: EngineFile, install: Build | None) -> bool:
    """Says whether the model asks for a comparison that the installed engine has not passed."""
    has_samples = model.file_as(Role.SAMPLES) is not None
    if not model.options.compare:
        return False
    if engine.check is None:
        # The board has not been scanned since the install, or its record has format 1.
        return has_samples and (install is None or install.model_version != model.number)
    may_differ = has_samples or engine.check in (_NO_COMPARISON, FAILED_CHECK)
    return may_differ and engine.check != check_key(model)


def has_contents(engine: EngineFile, engine_recipe: str, companions_key: str) -> bool:
    """Says whether the board's record has the engine of this recipe, with these companion files."""
    return recipe_of(engine.key or "") == engine_recipe and (engine.companions_key or "") == companions_key


def has_missing_libraries(model: ModelVersion, engine: EngineFile) -> bool:
    """Says whether one of the model's plugin libraries or companion files is missing or modified."""
    if engine.libraries is None:
        return False
    if any(engine.libraries.get(file.name) != file.sha256 for file in model.files_as(Role.COMPANION)):
        return True
    return any(file.sha256 not in engine.libraries.values() for file in model.files_as(Role.PLUGIN))


def is_newer_than_model(
    engine: EngineFile, model: ModelVersion, edited_at: float, last_install: Build | None
) -> bool:
    """Says whether an engine from this lab, whose build is not in the database, is newer than the model.

    This is true after a backup was restored. It is false for a CI job that has just applied a lab file.
    """
    if engine.key and recipe_of(engine.key) == recipe(model.resolve()):
        return False
    if engine.asked_at is not None:
        return engine.asked_at > edited_at
    # A record of format 1 has no time. Its engine was installed after the last install in the database.
    return last_install is not None and last_install.created_at > edited_at


def newer_engine_text(board_name: str, path: str, owner: str | None) -> str:
    return (
        f"The engine at {path} on {board_name} is newer than the model in this data folder. "
        f"It was installed by {owner or 'another computer'}. Was a backup restored? "
        "Add the newest model file, or apply the newest lab file. To replace the engine instead, use "
        "--take-over (in the window, tick Take over in the Rebuild dialog)."
    )
