"""Makes a sharp picture of a chart, and saves it as PNG."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from jetfleet.errors import JetfleetError
from jetfleet.exchange.safe_export import replacing
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, colour
from jetfleet.gui.widgets.prompts import choose_where_to_save

_PIXELS_PER_POINT = 2


def blank_picture(width: float, height: float) -> QImage:
    """Returns an opaque picture in a card's colour. It has twice as many pixels each way as its size says."""
    sides = (math.ceil(side * _PIXELS_PER_POINT) for side in (width, height))
    picture = QImage(next(sides), next(sides), QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(_PIXELS_PER_POINT)
    picture.fill(colour(Surface.CARD))
    return picture


def offer_picture(bridge: Bridge, parent: QWidget, picture: QImage, file_name: str) -> None:
    """Asks where to save the picture, and saves it."""

    def save(path: Path) -> None:
        bridge.run(
            partial(_write, _encoded(picture), path), lambda _: bridge.status.emit(f"Wrote {path.name}")
        )

    choose_where_to_save(parent, "Export the chart", file_name, save)


def _encoded(picture: QImage) -> bytes:
    # Saving directly would empty an existing file before the image is complete.
    buffer = QBuffer()
    picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _write(content: bytes, path: Path) -> None:
    if not content:
        raise JetfleetError(f"The chart could not be converted to PNG, so {path} was not written.")
    with replacing(path) as file:
        file.write(content)
