"""Reads a list of names as people type, paste and save them, and says what about it is in doubt."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from referee.club import names
from referee.club.records import FEWEST_ENTRANTS, MOST_ENTRANTS
from referee.errors import RefereeError
from referee.files import decode_text
from referee.messages import _

_LARGEST_BYTES = 1_000_000
_PERSON = r"(?:player|entrant|participant|attendee|competitor|spieler|teilnehmer|jugadore?|participante|joueur)s?"
_MAYBE_A_HEADING = (
    r"(?:member|student|pupil|guest|kid|child|children|person|people|who|club|team|list|tournament|column ?\d+)s?"
)
_NAME = r"(?:name|namen|nickname|nombre|nom)s?"
_GIVEN = r"(?:first|given|fore) ?names?|vorname|prénom|prenom"
_FAMILY = r"(?:last|family|sur) ?names?|nachname|familienname|apellidos?|nom de famille"
_HEADING = re.compile(rf"(?:(?:full|{_PERSON})(?:'|'s)? ?)?{_NAME}|{_PERSON}|{_GIVEN}|{_FAMILY}")
_HEADING_WORD = re.compile(rf"\b(?:{_NAME}|{_PERSON}|{_FAMILY}|{_MAYBE_A_HEADING})\b")
_MARKER = re.compile(r"(?:#?\d+(?:[.):]| [-–])(?!\d)|\(\d+\)|[•·▪◦]|[-*–](?=\s|$))\s*")
_FENCE = re.compile(r"^```\w*\s*$", re.MULTILINE)
_NO_NAME = re.compile(r"(?:grand )?total\b.*|# .*|.*:|[-=_ ]+", re.I)
_AND = re.compile(r"(?:^|\s+)(?:and|&|und|et|y)\s+")
_SEPARATORS = "\t;,，、،"


@dataclass
class NameList:
    """`names` is the likeliest reading. With `doubts`, people must look at it before it is used."""

    names: list[str]
    doubts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Headings, and what stood above them."""


class WhichColumn(RefereeError):
    """`columns` has the first few cells of each column that could hold the names, by its number from 1."""

    def __init__(self, columns: dict[int, list[str]]) -> None:
        super().__init__(_("The list has several columns that could hold the names."))
        self.columns = columns


def from_text(text: str, column: str = "") -> NameList:
    """One name a line, or cells pasted from a spreadsheet. Lines too few for a draw are split at commas.

    `column` is the heading or the number of the one with the names.
    """
    _refuse_a_crowd(text)
    lines = _FENCE.sub("", text.removeprefix("\ufeff")).strip("\r\n").splitlines()
    if len(filled := [line for line in lines if line.strip()]) == 1 and not column:
        return _from_line(filled[0].strip())
    if len(filled) < FEWEST_ENTRANTS and not column and any(re.search(r"[,;，、،]\s*\S", line) for line in filled):
        each = [_from_line(line.strip()) for line in filled]
        found = NameList([name for line in each for name in line.names], [d for line in each for d in line.doubts])
        for line, read in zip(filled, each, strict=True):
            if len(read.names) < 3:
                found.doubts.append(_("Check how “{line}” was read.", line=line.strip()))
        return found
    if any("\t" in line.strip() for line in lines) and not all(_MARKER.match(line.strip()) for line in filled):
        return _from_rows(_rows("\n".join(lines), "\t"), column)
    found = _from_rows([[line] for line in lines], column)
    with_commas = [name for name in found.names if re.search("[,;]", name)]
    if len(with_commas) > 1 or any(len(re.findall("[,;]", name)) > 1 for name in with_commas):
        found.doubts.append(_("“{name}” may be more than one name.", name=max(with_commas, key=len)))
    return found


def from_file(path: Path, column: str = "") -> NameList:
    """A text file, or a spreadsheet saved as .csv or .tsv."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    try:
        text = decode(data)
        _refuse_a_crowd(text)
        if path.suffix.lower() not in (".csv", ".tsv") or len(text.strip().splitlines()) < 2:
            return from_text(text, column)
        text = re.sub(r"\Asep=.\r?\n", "", _FENCE.sub("", text))
        tables = [_rows(text, separator) for separator in "\t;|,"]
        headed = (rows for rows in tables if any(len(row) > 1 and _headings(row) for row in rows))
        split = (rows for rows in tables if all(len(row) > 1 for row in rows if any(row)))
        return _from_rows(next(headed, []) or next(split, []) or _unsplit(text), column)
    except WhichColumn:
        raise
    except RefereeError as error:
        raise RefereeError(f"{path}: {error}") from error


def decode(data: bytes) -> str:
    """Refuses what is not text, and names that an old code page has garbled."""
    if len(data) > _LARGEST_BYTES:
        raise RefereeError("This is far too large to be a list of names. Check the name.")
    text, is_unicode = decode_text(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise RefereeError("This is not plain text. Save the list as UTF-8 text or CSV, with one name a line.")
    # Another code page turns whole words into accents, and a Mac's puts signs among the letters.
    if not is_unicode and re.search(r"[^\x00-\x7f]{3}|[\x80-\x9f‚ƒ„…†‡ˆ‰‹›˜™¡-¿×÷]|[a-z][À-ÞŠŒŽŸ‘“•–—]", text):
        raise RefereeError("The letters are in an unknown encoding. Save the list as UTF-8 text.")
    return text.removesuffix("\x1a")


def _refuse_a_crowd(text: str) -> None:
    """Before any name is looked at. Headings and notes may take some lines more than the names do."""
    lines = [line for line in text.splitlines() if line.strip(' "' + _SEPARATORS)]
    cells = sum(len(re.findall(f"[^{_SEPARATORS}]+", line)) for line in lines[:FEWEST_ENTRANTS])
    if (count := len(lines) if len(lines) >= FEWEST_ENTRANTS else cells) > 4 * MOST_ENTRANTS:
        raise RefereeError(
            _("A tournament takes at most {most} names, not {count}. Split it in two.", most=MOST_ENTRANTS, count=count)
        )


def _from_line(line: str) -> NameList:
    """`Ann, Bo, Fay and Guy.`"""
    separator = next((mark for mark in _SEPARATORS if mark in line), ",")
    if not (rows := _rows(line.rstrip(separator), separator)):
        return NameList([])
    *cells, last = rows[0]
    if cells:
        last = re.sub(r"(?<=\w{3})\.$", "", last.strip())
        cells += filter(None, _AND.split(last, maxsplit=1))
    return _checked([cell.strip() for cell in cells or [last]], [])


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise RefereeError(_("The list cannot be read. Put one name on each line.")) from error


def _unsplit(text: str) -> list[list[str]]:
    """A spreadsheet of one column, where a comma that is not quoted belongs to the name."""
    return [
        [",".join(row)] if line.lstrip().startswith('"') else [line]
        for line in text.splitlines()
        for row in _rows(line, ",") or [[]]
    ]


def _plain(cell: str) -> str:
    return names.key(cell).replace("_", " ").strip(" :*#")


def _headings(row: list[str]) -> list[int]:
    return [place for place, cell in enumerate(row) if _HEADING.fullmatch(_plain(cell))]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[#(]?\d[\d\s.,:/)+-]*", cell))


def _from_rows(rows: list[list[str]], column: str) -> NameList:
    blocks = [list(block) for filled, block in groupby(rows, lambda row: bool("".join(row).strip())) if filled]
    width = max(map(len, rows), default=1)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for block in blocks for row in block]
    top = next((index for index, row in enumerate(rows[:4]) if _headings(row) or _called(row, column)), None)
    above, heading, body = ([], [], rows) if top is None else (rows[:top], rows[top], rows[top + 1 :])
    places = _name_columns(heading, body, column)
    cells = [" ".join(row[place] for place in places).strip() for row in body]
    left_out = [cell for row in above for cell in row if cell] + [heading[place] for place in places if heading]
    found = _checked(cells, left_out)
    if above and width == 1:
        found.doubts.append(_("“{name}” is above the heading, and was left out.", name=above[0][0]))
    elif top is None and found.names:
        alone = len(blocks) == 2 and len(blocks[0]) == 1 and len(blocks[1]) >= FEWEST_ENTRANTS
        unnumbered = any(any(row[:place] + row[place + 1 :]) for row in body for place in places)
        worded = [bool(_HEADING_WORD.search(_plain(name))) for name in found.names]
        if alone or (unnumbered and not any(map(_is_number, body[0]))) or (worded[0] and not any(worded[1:])):
            found.doubts.append(_("“{name}” may be a title or a heading, and not a player.", name=found.names[0]))
    return found


def _called(row: list[str], column: str) -> list[int]:
    """The places of the cells that read as the heading which was asked for."""
    if column.isdecimal() or not _plain(column):
        return []
    return [place for place, cell in enumerate(row) if _plain(cell) == _plain(column)]


def _part_of_name(heading: str) -> int | None:
    """0 for a first name, 2 for a family name, and 1 for a bare `Name`, which is whichever the other is not."""
    parts = (_GIVEN, _NAME, _FAMILY)
    return next((part for part, pattern in enumerate(parts) if re.fullmatch(pattern, _plain(heading))), None)


def _name_columns(heading: list[str], body: list[list[str]], column: str) -> list[int]:
    """The one that was asked for, or the only one that could be meant, or a first name's with a family name's."""
    columns = [list(cells) for cells in zip(*body, strict=True)] or [[] for _cell in heading]
    if column:
        asked = [int(column) - 1] if column.isdecimal() and len(column) < 5 else _called(heading, column)
        if not asked or not 0 <= asked[0] < len(columns):
            raise RefereeError(_("The list has no column “{column}”.", column=column))
        return asked[:1]
    filled = [place for place, cells in enumerate(columns) if any(cells)]
    worded = [place for place in filled if not all(map(_is_number, filter(None, columns[place])))]
    headed = [place for place in _headings(heading) if place in worded]
    parts = {_part_of_name(heading[place]): place for place in headed}
    if len(headed) == len(parts.keys() - {None}) == 2:
        return [parts[part] for part in range(3) if part in parts]
    likely = headed or (sorted({*filled, *_headings(heading)}) if heading else worded or filled)
    if len(likely) > 1:
        raise WhichColumn({place + 1: [*heading[place : place + 1], *columns[place]][:4] for place in likely})
    return likely or [0]


def _checked(cells: list[str], left_out: list[str]) -> NameList:
    """Takes off numbers, bullets and stray commas, and doubts whatever does not look like one person."""
    if sum(bool(_MARKER.match(cell)) for cell in cells) > len(cells) / 2:
        cells = [name for cell in cells if (name := cell[marker.end() :] if (marker := _MARKER.match(cell)) else cell)]
    elif (
        all(re.match(rf"{number}(\s|$)", cell) for number, cell in enumerate(cells, 1))
        and not "".join(cells).isdecimal()
    ):
        cells = [name for cell in cells for name in cell.split(maxsplit=1)[1:]]
    found = NameList([names.as_typed(cell) for cell in cells], [], left_out)
    if sum(map(_is_number, found.names)) > len(found.names) / 2:
        found.doubts.append(_("These are numbers, not names."))
        return found
    for name in found.names:
        if _NO_NAME.fullmatch(name) or _MARKER.match(name) or _HEADING.fullmatch(_plain(name)):
            found.doubts.append(_("“{name}” does not look like a name.", name=name))
        elif (joint := _AND.search(name)) and joint.group().strip() != "y":
            found.doubts.append(_("“{name}” may be more than one name.", name=name))
    return found
