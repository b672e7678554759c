"""Finds the executable code in a model. A board would run this code with the user's login."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jetfleet.models.network import DLR
from jetfleet.models.version import ModelFile, ModelVersion, Role, digest

PLUGIN_LIBRARY, NEO_ARCHIVE, ARGUMENT = "plugin library", "Neo archive", "argument"
# An application may load or run any file beside its engine, and a config can name a library.
COMPANION_FILE = "companion file"
# The trtexec flags whose value names a library to load, or a program to run on another machine.
_LOADS_CODE = re.compile(r"--(\w*[pP]lugins?|setPluginsToSerialize|\w*DLL\w*|remoteAutoTuningConfig)=")
# These flags make TensorRT put a copy of its runtime or of a plugin library into the engine.
_EMBEDS_CODE = {"--versionCompatible", "--vc", "--setPluginsToSerialize"}


@dataclass(frozen=True)
class Code:
    """A file or a builder argument that makes a board run code."""

    kind: str
    # The name of a file, or a whole argument.
    text: str
    file: ModelFile | None = None

    @property
    def hash(self) -> str:
        """The hash that an approval stores. For a library or an archive, this is its SHA-256."""
        if self.file and self.kind == COMPANION_FILE:
            # Under another name, the same content could replace another file.
            return digest([self.kind, self.text, self.file.sha256])
        return self.file.sha256 if self.file else digest([self.kind, self.text])


def code_in(model: ModelVersion) -> list[Code]:
    archives = model.files_as(Role.MODEL) if model.network.format == DLR else []
    return [
        *(Code(NEO_ARCHIVE, file.name, file) for file in archives),
        *(Code(PLUGIN_LIBRARY, file.name, file) for file in model.files_as(Role.PLUGIN)),
        *(Code(COMPANION_FILE, file.name, file) for file in model.files_as(Role.COMPANION)),
        *(Code(ARGUMENT, each) for each in model.options.extra_arguments if _LOADS_CODE.match(each)),
    ]


def typed_code(options: Mapping[str, Any]) -> list[str]:
    """Returns the hashes that approve the builder arguments among these options."""
    return [
        Code(ARGUMENT, each).hash for each in options.get("extra_arguments", ()) if _LOADS_CODE.match(each)
    ]


def engine_is_code(model: ModelVersion) -> bool:
    """Says whether loading the model's engine runs machine code that is in the engine's own file."""
    flags = {argument.partition("=")[0] for argument in model.options.extra_arguments}
    return model.network.format == DLR or model.options.builder == "tvm" or bool(flags & _EMBEDS_CODE)
