"""The one way that a still picture is opened."""

import io
import warnings
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps

from referee.errors import RefereeError

LARGEST_MEGAPIXELS = 210
LARGEST_BYTES = 500_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = LARGEST_MEGAPIXELS * 1_000_000


def load_image(path: Path) -> np.ndarray:
    """The picture as a viewer shows it, in BGR: turned by its EXIF tag, and on white where it is transparent."""
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise RefereeError(f"{path} is larger than {LARGEST_BYTES // 10**6} MB. Use a smaller picture.")
        data = path.read_bytes()
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    if not data:
        raise RefereeError(f"{path} is empty. Copy the picture again.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            return _pixels(ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=_FORMATS)))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise RefereeError(f"{path} has more than {LARGEST_MEGAPIXELS} megapixels. Use a smaller copy.") from error
    except Image.UnidentifiedImageError as error:
        raise RefereeError(f"{path} is not a picture that can be read. Use JPEG, PNG, WebP or HEIC.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise RefereeError(f"The picture {path} is damaged or cut short. Copy it again.") from error


def _pixels(image: Image.Image) -> np.ndarray:
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
