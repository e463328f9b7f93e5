"""The one way that a still picture is opened."""

import math
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _

LARGEST_MEGAPIXELS = 210
LARGEST_BYTES = 500_000_000
_WHOLE_PIXELS = 26_000_000
_REDUCED_SIDE_PX = 2400
"""A picture above `_WHOLE_PIXELS` is halved for as long as it stays this long, which is all that reading uses."""
_STRIP_ROWS = 16
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = LARGEST_MEGAPIXELS * 1_000_000


class Photograph(NamedTuple):
    bgr: np.ndarray
    shrink: int
    """A position in `bgr`, times this, is that position in the picture as a viewer shows it."""


def load_image(path: Path) -> np.ndarray:
    """For callers that report no positions."""
    return load_photograph(path).bgr


def load_photograph(path: Path) -> Photograph:
    """The picture as a viewer shows it: turned by its EXIF tag, and on white where it is transparent."""
    try:
        with path.open("rb") as file:
            return read_photograph(file, str(path))
    except OSError as error:
        raise RefereeError(
            _("Cannot open {path}: {cause}. Check the name.", path=str(path), cause=cause_of(error))
        ) from error


def read_photograph(file: BinaryIO, name: str) -> Photograph:
    """The same from an open file. `name` is for messages."""
    try:
        size_bytes = file.seek(0, os.SEEK_END) if file.seekable() else None
        if size_bytes == 0:
            raise RefereeError(_("{path} is empty. Copy the picture again.", path=name))
        if size_bytes and size_bytes > LARGEST_BYTES:
            limit = LARGEST_BYTES // 10**6
            raise RefereeError(_("{path} is larger than {limit} MB. Use a smaller picture.", path=name, limit=limit))
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            return _decoded(file)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise RefereeError(
            _("{path} has more than {limit} megapixels. Use a smaller copy.", path=name, limit=LARGEST_MEGAPIXELS)
        ) from error
    except Image.UnidentifiedImageError as error:
        raise RefereeError(
            _("{path} is not a picture that can be read. Use JPEG, PNG, WebP or HEIC.", path=name)
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise RefereeError(_("The picture {path} is damaged or cut short. Copy it again.", path=name)) from error


def _decoded(file: BinaryIO) -> Photograph:
    image: Image.Image = Image.open(file, formats=_FORMATS)
    width, height = image.size
    shrink = 1
    while width * height > _WHOLE_PIXELS and max(width, height) >= 2 * shrink * _REDUCED_SIDE_PX:
        shrink *= 2
    if shrink == 1:
        upright = _on_white(ImageOps.exif_transpose(image))
    elif image.format == "HEIF":
        # Its own decoder sets it upright, and Pillow would make a second copy of the whole.
        whole = np.asarray(pillow_heif.open_heif(file))
        upright = _reduced(whole.shape[1::-1], shrink, lambda top, bottom: Image.fromarray(whole[top:bottom]))
    else:
        upright = _reduced_upright(image, shrink)
    return Photograph(np.ascontiguousarray(np.asarray(upright)[..., ::-1]), shrink)


def _reduced_upright(image: Image.Image, shrink: int) -> Image.Image:
    width, height = image.size
    image.draft("RGB", (max(1, width // shrink), max(1, height // shrink)))  # A JPEG can be decoded small.
    shrink //= round(max(width, height) / max(image.size))
    image.load()
    small = _reduced(image.size, shrink, lambda top, bottom: image.crop((0, top, image.width, bottom)))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    image.close()
    return ImageOps.exif_transpose(small)


def _reduced(size_px: tuple[int, ...], shrink: int, rows: Callable[[int, int], Image.Image]) -> Image.Image:
    """Strip by strip, so that no copy of the whole is made."""
    width, height = size_px
    small = Image.new("RGB", (math.ceil(width / shrink), math.ceil(height / shrink)))
    for top in range(0, height, _STRIP_ROWS * shrink):
        strip = rows(top, min(height, top + _STRIP_ROWS * shrink))
        small.paste(_on_white(strip).reduce(shrink), (0, top // shrink))
    return small


def _on_white(image: Image.Image) -> Image.Image:
    """As 8-bit RGB."""
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
