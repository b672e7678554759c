"""Reads an INT8 calibration cache. Given one that it cannot use, trtexec makes up the scales and passes."""

import re
from pathlib import Path

from jetfleet.errors import InputError
from jetfleet.models.options import BuildOptions

# The only kind of calibrator that trtexec has.
_ALGORITHM = "EntropyCalibration2"
_CACHE = re.compile(r"TRT-\d+-(\w+)(?:\n.+: [0-9a-fA-F]{1,8})+")
_LARGEST_BYTES = 64 << 20


def read_calibration(path: Path, options: BuildOptions) -> bytes:
    """The cache as TensorRT wrote it, also where an editor or git has changed its line ends since."""
    if options.precision != "int8":
        raise InputError("A calibration cache is for INT8 only; set the precision to int8, or leave it out.")
    if not path.is_file() or not path.stat().st_size:
        problem = "is a folder" if path.is_dir() else "is empty" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}; give the calibration cache that your calibrator saved.")
    is_plausible = path.stat().st_size < _LARGEST_BYTES
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape") if is_plausible else ""
    found = _CACHE.fullmatch(re.sub(r"\s*\n", "\n", text.strip()))
    if not found:
        raise InputError(
            f"{path} is not a TensorRT calibration cache in UTF-8: a line such as TRT-8201-{_ALGORITHM}, "
            "then a scale for each tensor; give the file that your calibrator saved."
        )
    if found[1] != _ALGORITHM:
        raise InputError(
            f"{path} was made by {found[1]}, and trtexec reads only {_ALGORITHM}; "
            "calibrate with IInt8EntropyCalibrator2."
        )
    return f"{found[0]}\n".encode(errors="surrogateescape")
