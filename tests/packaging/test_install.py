"""`uv tool install`, from a wheel and from a git URL. The sources are gone before anything runs."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.installing import LOCK, PROJECT, check_window, copy_project, own_display, run, run_offline

_SHIPPED = {"jetfleet": ".", "ui": "ui", "resources": "resources"}
_OF_QT = ("libglib-2.0.so.0", "libEGL.so.1", "libGL.so.1", "libfontconfig.so.1", "libxcb.so.1")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = copy_project(tmp_path / "project")
    (folder / "jetfleet/newest/part").mkdir(parents=True)
    for name in ("__init__.py", "part/__init__.py", "part/table.dat"):
        (folder / "jetfleet/newest" / name).touch()
    return folder


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def install(source, project):
    tools, commands = project.with_name("tools"), project.with_name("bin")
    options = ["--python", sys.executable, "--constraints", LOCK]
    run_offline(
        "uv", "tool", "install", *options, source, UV_TOOL_DIR=str(tools), UV_TOOL_BIN_DIR=str(commands)
    )
    [package] = tools.glob("jetfleet/lib/*/site-packages/jetfleet")
    expected = {place / path for name, place in _SHIPPED.items() for path in files_in(project / name)}
    manual = {Path("manual", path) for path in files_in(project / "docs") if path.suffix in (".md", ".py")}
    assert files_in(package) == expected | manual
    assert list(package.parent.glob("jetfleet-*.dist-info/licenses/LICENSE"))
    shutil.rmtree(project)
    return commands / "jetfleet"


def test_the_wheel_plays_the_demo_on_a_server_without_qts_libraries(project, tmp_path):
    run_offline("uv", "build", "--python", sys.executable, "--out-dir", tmp_path / "dist", project)
    jetfleet = install(*tmp_path.glob("dist/*.whl"), project)
    for name in _OF_QT:
        (tmp_path / name).touch()
    with own_display() as environment:
        demo = run(jetfleet, "demo", "--boards", "1", env=environment | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert "sudo apt install" in demo.stderr
    assert "(reused)" in demo.stdout and "plugin-wrong-arch" in demo.stdout


def test_a_git_url_opens_the_demo_in_the_window(project):
    shutil.copy(PROJECT / ".gitignore", project)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run("git", "-C", project, *words)
    check_window(
        "jetfleet (simulated lab)", install(f"git+{project.as_uri()}", project), "demo", "--boards", "1"
    )
