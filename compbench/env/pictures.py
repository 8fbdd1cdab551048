"""Screenshots as files."""

import io

from PIL import Image


def png(image: Image.Image) -> bytes:
    """Lightly compressed, as one is made at every step."""
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
