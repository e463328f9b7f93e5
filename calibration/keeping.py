"""Saves a deck, a profile or a picture without losing whatever was there."""

import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image, PngImagePlugin

from referee import files
from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_SIGNATURE = "Drawn by the Blink referee"


def check_replaceable(path: Path, kind: str, newest: int) -> None:
    """Only a file of the same kind may be replaced. Call it before the slow work."""
    if _holds_something(path):
        try:
            files.read_document(path, kind, newest)
        except RefereeError as error:
            raise RefereeError(
                _(
                    "{path} is in the way: it is damaged, from a newer referee, or another kind of file. "
                    "Move it, or choose another name.",
                    path=str(path),
                )
            ) from error


def save(path: Path, write: Callable[[Path], None]) -> Path | None:
    """Has `write` make the file, and returns where a different file that was there is now kept."""
    with files.replacing(path) as draft:
        write(draft)
        return back_up(path) if _holds_something(path) and path.read_bytes() != draft.read_bytes() else None


def check_picture_path(path: Path, beside: Path | None = None) -> None:
    """`beside` is another file that the same command will write."""
    if beside and os.path.abspath(path) == os.path.abspath(beside):
        raise RefereeError(f"{path} is given for two different files. Give --picture another name.")
    if path.suffix.lower() not in _PICTURE_FORMATS:
        raise RefereeError(f"Cannot tell what kind of picture {path} should be. End its name with .png or .jpg.")
    if _holds_something(path) and not is_our_picture(path):
        raise RefereeError(f"{path} is already there, and the referee did not draw it. Give --picture another name.")


def save_picture(path: Path, picture: Image.Image) -> None:
    """Replaces only a picture that was saved in this way."""
    check_picture_path(path)
    text = PngImagePlugin.PngInfo()
    text.add_text("comment", _SIGNATURE)
    with files.replacing(path) as draft:
        picture.save(draft, _PICTURE_FORMATS[path.suffix.lower()], pnginfo=text, comment=_SIGNATURE, quality=92)


def is_our_picture(path: Path) -> bool:
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as picture:
            return picture.info.get("comment") in (_SIGNATURE, _SIGNATURE.encode())
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def _holds_something(path: Path) -> bool:
    try:
        if path.exists() and not path.is_file():
            raise RefereeError(_("{path} is a folder or a device. Give the name of a file.", path=str(path)))
        return path.exists() and path.stat().st_size > 0
    except OSError as error:
        problem = _("Cannot write {path}: {cause}. Choose another place.", path=str(path), cause=cause_of(error))
        raise RefereeError(problem) from error


def back_up(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    with files.replacing(backup) as draft:
        shutil.copyfile(path, draft)
    return backup


def put_aside(path: Path) -> Path:
    """Leaves only a backup, and returns where that is."""
    backup = back_up(path)
    try:
        path.unlink()
    except OSError as error:
        raise RefereeError(_("Cannot remove {path}: {cause}.", path=str(path), cause=cause_of(error))) from error
    return backup
