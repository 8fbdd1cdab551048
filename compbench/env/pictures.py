"""Storing and comparing screenshots."""

import io

from PIL import Image, ImageChops

_SHADES = 32
_CARET_WIDTH = 2


def png(image: Image.Image) -> bytes:
    """Lightly compressed, as one is made at every step."""
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def changed_area(one: Image.Image, other: Image.Image) -> tuple[int, int, int, int] | None:
    """The smoothing of edges varies a little from one painting to the next, and a caret blinks."""
    difference = ImageChops.difference(one.convert("RGB"), other.convert("RGB"))
    area = difference.point(lambda level: 255 * (level > _SHADES)).getbbox()
    return area if area and area[2] - area[0] > _CARET_WIDTH else None
