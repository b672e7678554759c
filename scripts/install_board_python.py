"""Installs conda-forge's Python 3.6, the version on JetPack 4, for the tests to run the agent under."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def install_python(folder: str) -> None:
    records = await solve(["conda-forge"], ["python=3.6"], virtual_packages=VirtualPackage.detect())
    await install(records, os.path.abspath(folder), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_python(sys.argv[1]))
