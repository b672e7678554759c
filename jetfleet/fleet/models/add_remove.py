"""Adds a model or a new version of it to the lab, and removes a model."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from jetfleet.agent.binaries import gpu_code
from jetfleet.builders.registry import usual_builder
from jetfleet.errors import InputError
from jetfleet.fleet.losses import Contents, losses_between
from jetfleet.fleet.model_keys import ModelKeys
from jetfleet.fleet.models.calibration import cache_notes, check_cache_names, with_builder_for_cache
from jetfleet.fleet.models.companions import check_labels, shared_companion_notes, store_companions
from jetfleet.fleet.models.layer_names import layer_name_notes
from jetfleet.fleet.models.mean_image import mean_image_path, store_mean_image
from jetfleet.fleet.models.new_version import (
    Release,
    Saved,
    save_version,
    unassigned_canary_note,
    version_to_follow,
)
from jetfleet.models.code import COMPANION_FILE, NEO_ARCHIVE, PLUGIN_LIBRARY, code_in
from jetfleet.models.formats.calibration_cache import read_calibration
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.formats.detect import inspect_model
from jetfleet.models.inputs.sample_files import find_samples, holds_samples, pack_samples
from jetfleet.models.network import CAFFE, ETLT, Network
from jetfleet.models.option_rules import check_against_network, fitted_options, option_notes
from jetfleet.models.options import BuildOptions
from jetfleet.models.quantization import quantization_notes
from jetfleet.models.user_overrides import OWN_KEY
from jetfleet.models.version import ModelFile, ModelVersion, Role, VersionState
from jetfleet.planning.engine_paths import check_companion_names, checked_engine_path
from jetfleet.ssh.secret_store import keyring_problem
from jetfleet.store.files.blobs import Blobs
from jetfleet.store.store import Store
from jetfleet.text import checked_name, listed

# The most files that are stored for each role. NVIDIA says that about 500 calibration images are enough. At
# most four batches of samples are compared.
MOST_FILES = {Role.CALIBRATION_DATA: 1000, Role.SAMPLES: 64}


@dataclass(frozen=True)
class Attachments:
    """The files and the key that come with a model file.

    None inherits the value from the previous version. An empty list removes it.
    """

    weights: Path | None = None
    # A calibration cache, or images or arrays.
    calibration: Path | None = None
    drops_calibration: bool = False
    # At most one file or folder.
    samples: Sequence[Path] | None = None
    plugins: Sequence[Path] | None = None
    companions: Sequence[Path] | None = None
    # The companion files of the previous version that stay, beside those in `companions`. A form gives these.
    stored_companions: Sequence[ModelFile] = ()
    mean_image: Path | None = None
    key: str | None = field(default=None, repr=False)
    # Extra arguments that a form filled in from an earlier version. The user did not type these.
    prefilled_arguments: Collection[str] = ()


@dataclass(frozen=True)
class AddedModel:
    version: ModelVersion
    is_new: bool
    changes: list[str]
    notes: list[str]
    # The names of the boards and tags that a canary is for.
    canary_places: Sequence[str] = ()

    @property
    def summary(self) -> str:
        name, number = self.version.name, self.version.number
        if not self.is_new:
            opening = "Only the key changed" if self.changes else "Nothing changed"
            return f"{opening}: {name} stays at version {number}."
        if self.version.state == VersionState.CANARY:
            return (
                f"Version {number} of {name} is a canary for {listed(self.canary_places)}: "
                f"{'; '.join(self.changes)}."
            )
        if self.changes:
            return f"{name} is now at version {number}: {'; '.join(self.changes)}."
        return f"Added {name}."


def add_model(
    store: Store,
    path: Path | None,
    name: str,
    given: Mapping[str, Any],
    attachments: Attachments | None = None,
    keys: ModelKeys | None = None,
    inspected: Network | None = None,
    release: Release | None = None,
    config: NvinferConfig | None = None,
    assign_int8: Callable[[], None] | None = None,
) -> AddedModel:
    """Adds a model, or a new version if its files or options have changed.

    `given` contains fields of BuildOptions. The other options are inherited from the previous version. If
    `path` is None, the model file is inherited too. `assign_int8` makes the assignment that the new
    calibration is for. It runs in the same transaction, so the version is not added if it raises.
    """
    name, attachments = checked_name(name, "model name"), attachments or Attachments()
    network, keys = inspected or (path and inspect_model(path)), keys or ModelKeys(store)
    release = release or Release()
    with store.changing_files():
        earlier = version_to_follow(store, name, release)
        network = network or (earlier or store.models.named(name)).network
        options = fitted_options(network, earlier, given)
        uses_int8 = bool(assign_int8) or _is_assigned_as_int8(store, name)
        version = stored_version(store, name, path, network, options, attachments, earlier, uses_int8, config)
        key = _choose_key(version, (attachments.key or "").strip(), keys, earlier, store.models.all())
        if not path and options.config_values and keys.get(version) not in (None, key):
            # The user replaces a key that the config may have given.
            values = options.config_values | {OWN_KEY: True}
            version = replace(version, options=replace(version.options, config_values=values))
        store.code_approvals.add(_given_code(version, path, given, attachments))
        with store.database.writing():
            saved = save_version(store, version, given, release)
            if assign_int8:
                assign_int8()
                if not (options.precision == "int8" or _is_assigned_as_int8(store, name)):
                    raise InputError("Calibration is for INT8 only. Give the precision int8 too.")
        added = _described(store, saved, earlier)
    added.notes.extend(filter(None, [store.code_approvals.read().objection(added.version)]))
    if key and key != keys.get(version):
        if not added.is_new:
            added.changes.append("new key")
        if not keys.put(version, key):
            added.notes.append(f"{keyring_problem()}, so the key of {name} is kept in memory only.")
    return added


def asks_for_int8(options_of_assignments: Iterable[Mapping[str, Any]]) -> bool:
    return any(options.get("precision") == "int8" for options in options_of_assignments)


def _is_assigned_as_int8(store: Store, name: str) -> bool:
    return asks_for_int8(each.options for each in store.assignments.all() if each.model == name)


def _described(store: Store, saved: Saved, earlier: ModelVersion | None) -> AddedModel:
    version, notes = saved.version, [*saved.notes]
    if saved.is_new:
        notes += version_notes(version, earlier) + cache_notes(store.blobs, version, earlier)
        notes += layer_name_notes(store.blobs, version) + shared_companion_notes(store, version)
    notes += filter(None, [unassigned_canary_note(store, version)])
    places = [
        each if each.startswith("@") else store.boards.get(each).name for each in version.canary_targets
    ]
    return AddedModel(version, saved.is_new, saved.changes, notes, places)


def version_notes(version: ModelVersion, earlier: ModelVersion | None) -> list[str]:
    """Returns what the user should know about a version that has just been added."""
    model = version.resolve()
    return [
        *option_notes(version, earlier),
        *quantization_notes(version.network, version.options),
        *usual_builder(model).notes(model),
    ]


def _given_code(
    version: ModelVersion, path: Path | None, given: Mapping[str, Any], attachments: Attachments
) -> list[str]:
    """Returns the hashes of the code that the user gave in this call.

    Inherited code is not included, because someone else may have added it.
    """
    typed = set(given.get("extra_arguments", ())).difference(attachments.prefilled_arguments)
    is_given = {
        NEO_ARCHIVE: path is not None,
        PLUGIN_LIBRARY: attachments.plugins is not None,
        COMPANION_FILE: attachments.companions is not None,
    }
    given_code = (code for code in code_in(version) if is_given.get(code.kind, code.text in typed))
    return [
        code.hash for code in given_code if not (code.file and code.file in attachments.stored_companions)
    ]


def stored_version(
    store: Store,
    name: str,
    path: Path | None,
    network: Network,
    options: BuildOptions,
    attachments: Attachments,
    earlier: ModelVersion | None = None,
    uses_int8: bool = False,
    config: NvinferConfig | None = None,
) -> ModelVersion:
    """Stores the model's files and returns the checked version, without adding it to the lab.

    Call this inside `store.changing_files()`.
    """
    files = _store_files(store.blobs, path, network, options, attachments, earlier, uses_int8)
    version = ModelVersion(name, earlier.number + 1 if earlier else 1, files, network, options)
    version = with_builder_for_cache(store.blobs, version)
    _check(store, version)
    check_labels(store.blobs, version, config)
    check_cache_names(store.blobs, version, str(attachments.calibration or "The previous version's cache"))
    return version


def check_removable(store: Store, name: str) -> None:
    """Raises InputError if the model has a queued or running build."""
    for build in store.builds.active():
        if build.model == name:
            raise InputError(
                f"{name} is still being built on {build.board}. "
                f"Wait for the build to end, or cancel {build.short_id}."
            )


def removal_losses(store: Store, name: str) -> list[str]:
    """Describes what `remove_model` would delete. Raises InputError if the model cannot be removed."""
    store.models.named(name)
    check_removable(store, name)
    before = Contents.of(store)
    return losses_between(before, before.without_model(name))


def remove_model(store: Store, name: str, keys: ModelKeys | None = None) -> list[str]:
    """Removes a model, and returns what the user has to delete by hand.

    The model's builds are kept, and so are its engines on the boards.
    """
    store.models.named(name)
    check_removable(store, name)
    with store.changing_files():
        versions = store.models.versions(name)
        store.models.remove(name)
        store.rejections.lift(name, lambda _: True)
        return (keys or ModelKeys(store)).forget(versions)


def _store_files(
    blobs: Blobs,
    path: Path | None,
    network: Network,
    options: BuildOptions,
    attachments: Attachments,
    earlier: ModelVersion | None,
    uses_int8: bool,
) -> list[ModelFile]:
    def inherited(*roles: Role) -> list[ModelFile]:
        return earlier.files_as(*roles) if earlier and earlier.network.format == network.format else []

    weights, calibration, samples = attachments.weights, attachments.calibration, attachments.samples
    has_gained_scales = earlier and network.quantized and not earlier.network.quantized
    if weights and network.format != CAFFE:
        raise InputError("Only a Caffe network has a separate weights file. Remove the weights.")
    uses_int8 = uses_int8 or options.precision == "int8"
    if calibration and not uses_int8:
        raise InputError(
            "Calibration is for INT8 only. Set the precision to int8, or remove the calibration. For INT8 on "
            "some boards only, give both when you assign the model to them."
        )
    if path is None:
        files = inherited(Role.MODEL)
    else:
        files = [_store_prototxt(blobs, path) if network.format == CAFFE else blobs.add(path, path.name)]
        files += [blobs.add(path.parent / side_file, side_file) for side_file in network.side_files]
    if network.format == CAFFE:
        files += _weights(blobs, files[0], weights, inherited(Role.WEIGHTS))
    if calibration and holds_samples(calibration):
        files.append(_store_samples(blobs, calibration, Role.CALIBRATION_DATA))
    elif calibration:
        cache = blobs.add_stream(BytesIO(read_calibration(calibration)), "jetfleet-calibration.cache")
        files.append(replace(cache, role=Role.CALIBRATION_CACHE))
    elif uses_int8 and not (attachments.drops_calibration or has_gained_scales):
        files += inherited(Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA)
    files += (
        inherited(Role.SAMPLES)
        if samples is None
        else [_store_samples(blobs, each, Role.SAMPLES) for each in samples]
    )
    files += (
        inherited(Role.PLUGIN) if attachments.plugins is None else store_plugins(blobs, attachments.plugins)
    )
    files += store_mean_image(blobs, options, attachments.mean_image, earlier)
    companions = _companions(blobs, attachments, earlier)
    for together in (files, [*companions, *(file for file in files if file.role == Role.PLUGIN)]):
        if len({file.name for file in together}) < len(together):
            raise InputError("Two of the model's files have the same name. Rename one of them.")
    return files + companions


def _companions(blobs: Blobs, attachments: Attachments, earlier: ModelVersion | None) -> list[ModelFile]:
    if attachments.companions is None:
        # Labels and configs do not depend on the format of the model.
        return earlier.files_as(Role.COMPANION) if earlier else []
    files = [*attachments.stored_companions, *store_companions(blobs, attachments.companions)]
    return sorted(files, key=lambda file: file.name)


def _store_prototxt(blobs: Blobs, path: Path) -> ModelFile:
    from jetfleet.models.formats.caffe import prototxt_bytes

    return blobs.add_stream(BytesIO(prototxt_bytes(path)), path.name)


def _weights(
    blobs: Blobs, prototxt: ModelFile, given: Path | None, inherited: list[ModelFile]
) -> list[ModelFile]:
    from jetfleet.models.formats.caffe import check_weights

    network = blobs.path(prototxt.sha256)
    if given:
        check_weights(given, network, str(given), prototxt.name)
        return [replace(blobs.add(given, given.name), role=Role.WEIGHTS)]
    for file in inherited:
        check_weights(blobs.path(file.sha256), network, f"The previous version's {file.name}", prototxt.name)
    return inherited


def _store_samples(blobs: Blobs, path: Path, role: Role) -> ModelFile:
    pack = partial(pack_samples, find_samples(path), MOST_FILES[role])
    return replace(blobs.add_written(pack, f"jetfleet-{role.name.lower()}.zip"), role=role)


def store_plugins(blobs: Blobs, paths: Sequence[Path]) -> list[ModelFile]:
    from jetfleet.models.binaries.elf import architecture_of

    files = []
    for path in paths:
        architecture = architecture_of(path, "a plugin library for Linux")
        # LD_PRELOAD treats a space or a colon as a separator.
        name = path.name.replace(" ", "_").replace(":", "_")
        stored, code = blobs.add(path, name), " ".join(gpu_code(str(path)))
        files.append(replace(stored, role=Role.PLUGIN, architecture=architecture, gpu_code=code))
    return files


def _check(store: Store, version: ModelVersion) -> None:
    checked_engine_path(version.engine_path)
    check_companion_names(version, version.engine_path)
    check_against_network(version)
    if version.network.shape_inputs and version.file_as(Role.CALIBRATION_DATA):
        raise InputError(
            f"jetfleet cannot calibrate a model with a shape tensor ({version.network.shape_inputs[0]!r}). "
            "Give a calibration cache, or quantize the model with Q/DQ nodes."
        )
    usual_builder(version.resolve()).check_options(version.resolve())
    for packed in version.files_as(Role.CALIBRATION_DATA, Role.SAMPLES):
        from jetfleet.models.inputs.tensors import sample_feeds

        # Read every sample here, so that a bad file is reported at once and not during a sync.
        for _ in sample_feeds(
            version, store.blobs.path(packed.sha256), mean_image_path(store.blobs, version)
        ):
            pass


def _choose_key(
    version: ModelVersion,
    given: str | None,
    keys: ModelKeys,
    earlier: ModelVersion | None,
    others: list[ModelVersion],
) -> str | None:
    """Returns the key of a TAO model: the given key, or else a stored one. Other formats have no key."""
    if version.network.format != ETLT:
        if given:
            raise InputError("Only a TAO .etlt file has a key. Do not give a key for this model.")
        return None
    if given and not given.isprintable():
        raise InputError("The key contains a control character. Give the key as one line of UTF-8 text.")
    of_same_file = (each for each in others if each.files[0].sha256 == version.files[0].sha256)
    key = given or next(filter(None, map(keys.get, filter(None, [version, earlier, *of_same_file]))), None)
    if not (key or earlier):
        raise InputError(
            "A TAO .etlt file needs the key that it was exported with. Give the key (--key-stdin)."
        )
    return key
