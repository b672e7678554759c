"""Gathers the licence of everything in the bundle into one folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_COMMON_TEXTS = Path("/usr/share/common-licenses")
_NOTICE = re.compile(r"LICEN[CS]E|COPYING|NOTICE|AUTHORS", re.IGNORECASE)
_SOURCES = re.compile(r"source|repository|code|github|home", re.IGNORECASE)
_INTRODUCTION = """\
jetfleet is under the Apache License 2.0. This bundle also holds the software listed below. Each has a
folder here with its own terms, and common-licenses has the full texts that those refer to.

Those under the LGPL are plain files in ../packages, which you may replace with your own builds. Their
sources are published by their projects, at the addresses below. PySide6, Shiboken and Qt (The Qt Company
and others) are used under the LGPL 3.0; Qt's sources, with the notices of the code that Qt includes, are
at https://download.qt.io/official_releases/. ICU comes with Qt, under the Unicode licence.
The icon font in QtAwesome's folder is Phosphor, by Phosphor Icons, under the MIT License.

"""


def write_notices(folder: Path, packages: Path, binaries: Iterable[Path]) -> None:
    """Writes the licences into `folder`. `binaries` are the libraries that were copied from this computer."""
    # Only PyInstaller's loader is in the bundle, which an exception in its licence covers.
    listed = sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower())
    lines = [_copy_notices(each, folder / each.name) for each in [*listed, distribution("pyinstaller")]]
    _copy(Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), folder / "Python/LICENSE.txt")
    lines.append(f"Python {sys.version.partition(' ')[0]}: PSF-2.0")
    system_libraries = (path for path in binaries if not re.match(r"libpython|.*\.cpython-", path.name))
    for package in sorted(set(map(_debian_package, system_libraries))):
        _copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright")
        lines.append(f"{package}: see its folder")
    shutil.copytree(_COMMON_TEXTS, folder / _COMMON_TEXTS.name)
    (folder / "README.txt").write_text(_INTRODUCTION + "\n".join(lines) + "\n", encoding="utf-8")


def licence_of(package: Distribution) -> str:
    facts = package.metadata
    classifiers = (each for each in facts.get_all("Classifier", []) if each.startswith("License ::"))
    named = facts.get("License-Expression") or facts.get("License", "").partition("\n")[0]
    return named or " OR ".join(each.rpartition(":: ")[2] for each in classifiers)


def _copy_notices(package: Distribution, folder: Path) -> str:
    files = [file for file in package.files or () if _NOTICE.search(file.name) and file.locate().exists()]
    for file in files:
        _copy(Path(file.locate()), folder.joinpath(*file.parts[1:-1], file.name))
    # Qt's wheels include no licence text.
    if not files and "LGPL-3.0" in licence_of(package):
        _copy(_COMMON_TEXTS / "LGPL-3", folder / "LGPL-3")
    if not folder.exists():
        sys.exit(f"{package.name} comes with no licence text; add one in {__file__}.")
    links = [each for each in package.metadata.get_all("Project-URL", []) if _SOURCES.match(each)]
    address = links[-1].rpartition(" ")[2] if links else package.metadata.get("Home-page", "")
    return f"{package.name} {package.version}: {licence_of(package)} {address}".rstrip()


def _debian_package(library: Path) -> str:
    # Search for the end of the path, because dpkg may list the file under /lib or under /usr/lib.
    tail = "/".join(library.resolve().parts[-2:])
    found = subprocess.run(["dpkg-query", "--search", f"*/{tail}"], capture_output=True, text=True)
    if found.returncode:
        sys.exit(
            f"No Debian package owns {library}, so its licence is unknown; build with the system's Python."
        )
    return found.stdout.partition(":")[0]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
