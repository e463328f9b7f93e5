"""Reads a list of names as people type, paste and save them."""

import codecs
import csv
import io
import re
from itertools import groupby
from pathlib import Path

from referee.club.records import FEWEST_ENTRANTS
from referee.errors import RefereeError

_LARGEST_BYTES = 1_000_000
_HEADING = re.compile(r"(full |player |players' |player's )?(names?|players?|entrants?|participants?):?", re.I)
_MARKER = re.compile(r"\s*(\d+[.)]|[-*•–])\s+")
_FENCE = re.compile(r"^```\w*\s*$", re.MULTILINE)
_NO_NAME = re.compile(r"(grand )?total|# .*|.*:", re.I)
_BOMS = ((codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))


def from_text(text: str) -> list[str]:
    """One name a line, punctuation and all. Only a lone line is split, at its tabs, semicolons or commas.

    Blank lines, a heading such as `Name`, and numbers or bullets before every name are left out.
    """
    lines = _FENCE.sub("", text.removeprefix("\ufeff")).strip("\r\n").splitlines()
    if len(filled := [line for line in lines if line.strip()]) == 1:
        separator = next((mark for mark in "\t;,，、،" if mark in filled[0]), ",")
        row = _rows(filled[0].strip().rstrip(separator), separator)
        return [cell.strip() for cell in row[0]] if row else []
    if any("\t" in line.strip() for line in lines) and not all(_MARKER.match(line) for line in filled):
        return _column(_rows("\n".join(lines), "\t"))
    return _column([[line] for line in lines])


def from_file(path: Path) -> list[str]:
    """A text file, or a spreadsheet saved as .csv or .tsv."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    try:
        text = decode(data)
        if path.suffix.lower() not in (".csv", ".tsv") or len(text.strip().splitlines()) < 2:
            return from_text(text)
        text = re.sub(r"\Asep=.\r?\n", "", _FENCE.sub("", text))
        tables = [_rows(text, separator) for separator in "\t;|,"]
        headed = (rows for rows in tables if any(len(row) > 1 and _heading_at(row) for row in rows))
        split = (rows for rows in tables if all(len(row) > 1 for row in rows if any(row)))
        return _column(next(headed, []) or next(split, []) or _unsplit(text))
    except RefereeError as error:
        raise RefereeError(f"{path}: {error}") from error


def decode(data: bytes) -> str:
    """Text without a byte-order mark is UTF-8 or else Windows-1252, as an older spreadsheet saves it."""
    if len(data) > _LARGEST_BYTES:
        raise RefereeError("This is far too large to be a list of names. Check the name.")
    encoding = next((encoding for mark, encoding in _BOMS if data.startswith(mark)), "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
        # Another code page turns whole words into accents, and a Mac's puts signs among the letters.
        if re.search(r"[^\x00-\x7f]{3}|[\ufffd‚ƒ„…†‡ˆ‰‹›˜™¡-¿×÷]|[a-z][À-ÞŠŒŽŸ‘“•–—]", text):
            raise RefereeError("The letters are in an unknown encoding. Save the list as UTF-8 text.") from None
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise RefereeError("This is not plain text. Save the list as UTF-8 text or CSV, with one name a line.")
    return text.removesuffix("\x1a")


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise RefereeError(f"The list cannot be read: {error}. Put one name on each line.") from error


def _unsplit(text: str) -> list[list[str]]:
    """A spreadsheet of one column, where a comma that is not quoted belongs to the name."""
    return [
        [",".join(row)] if line.lstrip().startswith('"') else [line]
        for line in text.splitlines()
        for row in _rows(line, ",") or [[]]
    ]


def _heading_at(row: list[str]) -> list[int]:
    return [place for place, cell in enumerate(row) if _HEADING.fullmatch(cell.strip())]


def _column(rows: list[list[str]]) -> list[str]:
    """The column under a heading such as `Name`, or else the only one that holds more than numbers."""
    blocks = [list(block) for filled, block in groupby(rows, lambda row: bool("".join(row).strip())) if filled]
    rows = [[cell.strip() for cell in row] for block in blocks for row in block]
    headed = next((index for index, row in enumerate(rows[:4]) if _heading_at(row)), None)
    if headed is not None and (headed == 0 or len(rows[headed]) > 1):
        place, rows = _heading_at(rows[headed])[0], rows[headed + 1 :]
    elif headed is not None:
        raise RefereeError(f"“{rows[0][0]}” is above the heading “{rows[headed][0]}”. Keep only the names.")
    elif len(blocks) == 2 and len(blocks[0]) == 1 and len(blocks[1]) >= FEWEST_ENTRANTS:
        raise RefereeError(f"“{rows[0][0]}” looks like a title. Remove it, or else the empty line after it.")
    else:
        filled = {place for row in rows for place, cell in enumerate(row) if cell}
        worded = {place for row in rows for place, cell in enumerate(row) if cell and not cell.isdecimal()}
        if len(worded or filled) > 1:
            raise RefereeError("The list has several columns. Keep only the names, or put the heading Name above them.")
        place = min(worded or filled, default=0)
    found = [row[place] if place < len(row) else "" for row in rows]
    for name in filter(_NO_NAME.fullmatch, found[:1] + found[-1:]):
        raise RefereeError(f"“{name}” does not look like a name. Remove it, or else move it to the middle of the list.")
    if all(_MARKER.match(name) for name in found):
        return [_MARKER.sub("", name, count=1) for name in found]
    return found
