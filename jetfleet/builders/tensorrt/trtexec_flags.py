"""Finds the flags that a board's trtexec accepts, and refuses extra arguments that jetfleet sets itself."""

import re

from jetfleet.boards.stack import version_key
from jetfleet.errors import InputError
from jetfleet.models.options import OPTIONS, BuildOptions
from jetfleet.models.trtexec_releases import OLDEST, flag_of, flags_of_release, nearest_known

# TensorRT 6.0 accepts these, and says that they do not work yet.
_UNFINISHED_IN_6 = {"--optShapes", "--exportProfile"}
# Maps each flag that jetfleet sets to what the user should type instead, if anything. It does not include the
# flags that options declare with TrtexecFlag.
_OWN_FLAGS = {
    **dict.fromkeys(("--onnx", "--deploy", "--uff", "--saveEngine", "--loadEngine", "--engine"), ""),
    **dict.fromkeys(("--buildOnly", "--skipInference", "--timingCacheFile", "--help"), ""),
    "--calib": "--calibration",
    "--model": "--weights",
    **{flag: advice for option in OPTIONS.values() for flag, advice in option.replaces.items()},
}
POOL_SIZE_FLAG = "--memPoolSize="
# These flags write files that contain layer names. The model's author controls those names, so the files must
# stay in the job's folder.
WRITING_FLAG = re.compile(r"--(export|save|tempdir).*|.*File")


def known_flags(tensorrt: str | None) -> frozenset[str] | None:
    """Returns the flags that work in the release, or None if the table does not cover the release."""
    release = version_key(tensorrt or "")[:2]
    if release < OLDEST or release != nearest_known(release):
        return None
    return flags_of_release(release) - (_UNFINISHED_IN_6 if release < (7,) else set())


def flags_in_help(help_text: str) -> frozenset[str]:
    """Returns the flags that start an entry in the usage text. Descriptions may mention removed flags."""
    return frozenset(re.findall(r"^[ \t]{0,8}(?:OR )?(--\w+)", help_text, re.MULTILINE))


def is_own_flag(flag: str) -> bool:
    return flag in _OWN_FLAGS


def refuse_own_flag(argument: str) -> None:
    """Raises InputError for an extra argument whose flag jetfleet sets. trtexec takes each flag only once."""
    flag = flag_of(argument)
    if argument.startswith(POOL_SIZE_FLAG) and "workspace" in argument:
        raise InputError(f"Use --workspace instead of the workspace pool of {flag}.")
    if flag not in _OWN_FLAGS:
        return
    if not (advice := _OWN_FLAGS[flag]):
        raise InputError(f"jetfleet sets {flag} itself. Remove it from the extra arguments.")
    if advice == flag:
        raise InputError(f"Give {flag} as an option of its own, not as an extra argument.")
    raise InputError(f"Use {advice} instead of {flag}.")


def refuse_settings_given_twice(options: BuildOptions) -> None:
    """Raises InputError if an extra argument has the flag of a chosen option."""
    extra_flags = set(map(flag_of, options.extra_arguments))
    for option, flag, _ in options.trtexec_flags():
        if flag.flag in extra_flags:
            raise InputError(
                f"The model has both {option.mention} and the extra argument {flag.flag}, which set the same "
                "thing. Remove the extra argument."
            )
