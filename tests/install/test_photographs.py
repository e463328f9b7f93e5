import numpy as np
import pytest
from PIL import ExifTags, Image

from referee.video import images

RED, WHITE = (0, 0, 255), (255, 255, 255)


def marked(mode="RGB"):
    """640 x 320, with a red square in the top left corner."""
    image = Image.new(mode, (640, 320), (0, 0, 0, 0) if mode == "RGBA" else "white")
    image.paste("red", (0, 0, 160, 160))
    return image


@pytest.fixture(params=[1, 4], ids=["whole", "reduced"])
def shrink(request, monkeypatch):
    if request.param > 1:
        monkeypatch.setattr(images, "_WHOLE_PIXELS", 1000)
        monkeypatch.setattr(images, "_REDUCED_SIDE_PX", 150)
    return request.param


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "tiff"])
def test_a_photograph_of_any_size_is_upright_and_says_its_scale(tmp_path, suffix, shrink):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # A quarter turn clockwise.
    marked().save(tmp_path / f"table.{suffix}", exif=exif.tobytes())
    bgr, found = images.load_photograph(tmp_path / f"table.{suffix}")
    assert (found, bgr.shape) == (shrink, (640 // shrink, 320 // shrink, 3))
    for (x, y), colour in {(240, 80): RED, (80, 80): WHITE, (240, 560): WHITE}.items():
        assert np.allclose(bgr[y // shrink, x // shrink], colour, atol=12)


def test_what_is_transparent_lies_on_white(tmp_path, shrink):
    marked("RGBA").save(tmp_path / "table.png")
    bgr = images.load_image(tmp_path / "table.png")
    assert (tuple(bgr[0, 0]), tuple(bgr[-1, -1])) == (RED, WHITE)


def test_a_large_jpeg_is_never_decoded_at_its_full_size(tmp_path, monkeypatch):
    Image.new("L", (16320, 2000), 200).save(tmp_path / "table.jpg")
    areas, make = [], Image.core.new
    monkeypatch.setattr(Image.core, "new", lambda mode, size: areas.append(size[0] * size[1]) or make(mode, size))
    assert images.load_image(tmp_path / "table.jpg").shape == (500, 4080, 3)
    assert max(areas) == 500 * 4080
