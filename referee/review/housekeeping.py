"""Puts the data folder in order. A folder that cannot be written to, or a damaged club, stops nothing here."""

from contextlib import suppress

from referee import books
from referee.errors import RefereeError
from referee.files import data_folder
from referee.library import old_folders, videos
from referee.messages import ngettext


def open_library() -> None:
    """Before past games are read: gives those of earlier releases their records, and has the club follow."""
    if data_folder().exists():
        old_folders.adopt()
        with suppress(RefereeError):
            books.check()


def start_up() -> str:
    """Also sweeps up what a kill left, and drops old uploads. Gives a sentence for the user if a video went."""
    open_library()
    with suppress(RefereeError):
        videos.sweep()
        if dropped := videos.drop_old_uploads(books.counted()):
            return ngettext(
                "The copy of {n} uploaded video was deleted after {days} days. Its calls and result are kept.",
                "The copies of {n} uploaded videos were deleted after {days} days. Their calls and results are kept.",
                dropped,
                days=videos.UPLOAD_DAYS,
            )
    return ""
