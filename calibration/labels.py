"""Reads a label CSV as people and spreadsheets write it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from calibration.names import tidy
from referee.errors import RefereeError
from referee.files import decode_text

COLUMNS = ("image", "count", "color", "shape")
LARGEST_BYTES = 5_000_000
_SYNONYMS = {"colour": "color"}
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Label:
    image: Path
    count: int
    color: str
    shape: str


def read_labels(path: Path) -> list[Label]:
    labels: dict[Path, Label] = {}
    for line, cells in _records(path):
        try:
            label = _label(path.parent, cells)
            if labels.setdefault(label.image, label) != label:
                raise ValueError(f"{cells['image']} has another label above, and each picture must show one card")
        except ValueError as error:
            raise RefereeError(f"{path}, line {line}: {error}. Mend that line.") from error
    if not labels:
        raise RefereeError(f"{path} lists no picture. Add a line for each, such as: card1.jpg,3,green,star")
    return list(labels.values())


def _label(folder: Path, cells: dict[str, str]) -> Label:
    if empty := [column for column in COLUMNS if not cells.get(column)]:
        raise ValueError(f"it gives no {empty[0]}")
    if not (count := re.fullmatch(r"\+?0*([1-5])([.,]0*)?", unicodedata.normalize("NFKC", cells["count"]))):
        raise ValueError(f"the count {cells['count']!r} is not a number from 1 to 5")
    image = _find(folder, cells["image"])
    return Label(image, int(count[1]), tidy(cells["color"], "color"), tidy(cells["shape"], "shape"))


def _find(folder: Path, written: str) -> Path:
    """Allows for the backslashes, letter case and accent forms that Windows and macOS do not mind."""

    def plain(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    try:
        if (folder / written).is_file():
            return folder / written
        place = folder
        for part in Path(written.replace("\\", "/")).parts:
            alike = [] if (place / part).exists() else [p for p in place.iterdir() if plain(p.name) == plain(part)]
            place = alike[0] if len(alike) == 1 else place / part
        if place.is_file():
            return place
    except OSError:
        pass
    raise ValueError(f"there is no picture {folder / written}")


def _records(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, which is the first row to name every column under any one delimiter."""
    text = _text(path)
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        header: list[str] = []
        try:
            for row in reader:
                cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
                titles = [_SYNONYMS.get(cell.casefold(), cell.casefold()) for cell in cells]
                if set(COLUMNS) <= set(titles):
                    header = titles
                    if twice := [column for column in COLUMNS if header.count(column) > 1]:
                        raise RefereeError(f"{path} has two columns called {twice[0]}. Remove one.")
                elif header and any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
                    yield reader.line_num, dict(zip(header, cells, strict=False))
        except csv.Error as error:
            if header:
                raise RefereeError(f"{path}, line {reader.line_num}: {error}. Save it again as CSV.") from error
        if header:
            return
    raise RefereeError(f"{path} has no header line. It needs these columns: {','.join(COLUMNS)}")


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise RefereeError(f"{path} is larger than {LARGEST_BYTES // 10**6} MB, so it is no list of labels.")
        data = path.read_bytes()
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise RefereeError(f"{path} is a workbook. Save it as CSV, and give that file.")
    return decode_text(data).text
