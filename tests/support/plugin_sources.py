"""Small stand-ins for the archives of TensorRT, CUB and CMake, and a loopback server that offers them."""

import hashlib
import platform
import shutil
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from jetfleet.planning import plugin_downloads

SOURCES = {
    "include/NvInferVersion.h": "#define NV_TENSORRT_MAJOR 8\n#define NV_TENSORRT_MINOR 2\n",
    "plugin/CMakeLists.txt": "",
    "plugin/InferPlugin.cpp": "BatchTilePluginCreator",
}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def pack_as_github(folder):
    archive = folder.with_name(f"{folder.name}.tar.gz")
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(folder, folder.name)
    return archive


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requested.append(self.path)


@contextmanager
def serving_sources(folder, monkeypatch, release="8.2", sources=SOURCES, cmake=None):
    """Serves the three archives from the folder, in place of GitHub. Yields the paths that were asked for."""
    tensorrt = pack_as_github(write_folder(folder / "TensorRT-abc", sources))
    cub = pack_as_github(write_folder(folder / "cub-def", {"cub/cub.cuh": "cub"}))
    if cmake is None:
        unpacked = write_folder(folder / "cmake", {"share/cmake-3.22/README": "", "bin/cmake": ""})
        shutil.copy("/bin/true", unpacked / "bin/cmake")
        cmake = pack_as_github(unpacked)
    cmake = cmake.rename(folder / "cmake.tar.gz")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder))
    server.requested, url = [], f"http://127.0.0.1:{server.server_port}"
    of_cmake = {"url": f"{url}/{cmake.name}", "sha256": hashlib.sha256(cmake.read_bytes()).hexdigest()}
    addresses = {
        "tensorrt": {release: f"{url}/{tensorrt.name}"},
        "cub": {"url": f"{url}/{cub.name}"},
        "cmake": {platform.machine(): of_cmake},
    }
    monkeypatch.setattr(plugin_downloads, "addresses", lambda: addresses)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server.requested
    finally:
        server.shutdown()
        server.server_close()
