"""Decides which code, from a model or from the lab's cache, may run under this computer's logins."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from jetfleet.builders.build_record import ExistingEngine
from jetfleet.builders.cache_keys import recipe, recipe_of
from jetfleet.models.code import Code, code_in, engine_is_code
from jetfleet.models.version import ModelVersion, VersionState, digest
from jetfleet.planning.plugin_library import KEY_START
from jetfleet.text import command_text, printable


@dataclass(frozen=True)
class ApprovedCode:
    """The code that this computer's user trusts."""

    # The hashes of all the code that the user has added, approved or built.
    hashes: frozenset[str] = frozenset()
    # Only this computer writes to the cache of its own lab. In a team, every member does.
    is_cache_shared: bool = False

    def waiting_in(self, model: ModelVersion) -> list[Code]:
        """Returns the model's code that is not approved yet."""
        return [code for code in code_in(model) if code.hash not in self.hashes]

    def objection(self, model: ModelVersion) -> str | None:
        """Returns the reason why no job may run this version, or None if all its code is approved."""
        if not (waiting := self.waiting_in(model)):
            return None
        is_newest = model.state != VersionState.EARLIER
        subject = model.name if is_newest else f"version {model.number} of {model.name}"
        options = [] if is_newest else ["--model", model.name, "--version", str(model.number)]
        return (
            f"The {waiting[0].kind} {printable(waiting[0].text)} of {subject} came from a lab file or a "
            f"teammate, and waits for your approval. Review it with "
            f"{command_text('setup', 'approve', *options)}."
        )

    def allows_engine(self, model: ModelVersion, sha256: str) -> bool:
        """Says whether a board may load this engine from the cache or from a twin."""
        return not self.is_cache_shared or sha256 in self.hashes or not engine_is_code(model)

    def allows_library(self, key: str, sha256: str) -> bool:
        """Says whether this build of the open-source plugin library may be installed from the cache."""
        return not self.is_cache_shared or library_hash(key, sha256) in self.hashes


def library_hash(key: str, sha256: str) -> str:
    """Returns the hash that approves one build of the open-source plugin library."""
    # The library is installed as root. Including the key stops any other approved file from being used as it.
    return digest([key, sha256])


def code_in_cache(cache: Mapping[str, ExistingEngine], versions: Iterable[ModelVersion]) -> set[str]:
    """Returns the hashes that approve the cached plugin libraries, and the cached engines that are code."""
    recipes = {recipe(version.resolve()) for version in versions if engine_is_code(version)}
    engines = {entry.sha256 for key, entry in cache.items() if recipe_of(key) in recipes}
    return engines | {
        library_hash(key, entry.sha256) for key, entry in cache.items() if key.startswith(KEY_START)
    }


def made_from(source: ExistingEngine, versions: Iterable[ModelVersion]) -> ModelVersion | None:
    """Returns the newest model version that produces this engine, or None for an engine made by hand."""
    matching = (each for each in versions if recipe(each.resolve()) == recipe_of(source.key or ""))
    return max(matching, key=lambda version: version.number, default=None)
