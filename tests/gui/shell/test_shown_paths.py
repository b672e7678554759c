"""The demo shows no temporary folder."""

from pathlib import Path

from jetfleet.gui.core import shown_paths


def test_only_the_root_of_a_simulated_board_is_hidden(monkeypatch):
    monkeypatch.setattr(shown_paths, "_roots", [])
    command = "/t (1)/boards/nano-1/usr/bin/trtexec --onnx=/t (1)/boards/nano-1/home/a.onnx /t (1)/b"
    assert shown_paths.as_on_board(command) == command
    shown_paths.hide_board_roots(Path("/t (1)/boards"))
    assert shown_paths.as_on_board(command) == "/usr/bin/trtexec --onnx=/home/a.onnx /t (1)/b"
