"""Where the user's files live, and how any of them is read and written safely."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _, joined

_APP = "blink-referee"
_LARGEST_JSON_BYTES = 20_000_000
_KINDS = {"deck": _("a deck file"), "profile": _("a profile file"), "settings": _("a settings file")}


def data_folder() -> Path:
    """XDG_DATA_HOME is honoured on every system, so that tests and portable installs can move it."""
    moved = os.environ.get("XDG_DATA_HOME")
    return Path(moved) / _APP if moved else platformdirs.user_data_path(_APP, appauthor=False)


def config_folder() -> Path:
    moved = os.environ.get("XDG_CONFIG_HOME")
    return Path(moved) / _APP if moved else platformdirs.user_config_path(_APP, appauthor=False)


class Decoded(NamedTuple):
    text: str
    is_unicode: bool
    """Otherwise the bytes were taken for Western European letters, which nothing in them can confirm."""


def decode_text(data: bytes) -> Decoded:
    """Text as editors and spreadsheets save it: by its byte-order mark, or as UTF-8, or as Windows-1252."""
    from bs4 import UnicodeDammit

    # Latin-1 takes any bytes, so the library never goes on to guess, which garbles short lists of names.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return Decoded(found.unicode_markup or "", (found.original_encoding or "utf-8").startswith("utf"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft beside `path`, with the same suffix, which takes its place only if the block finishes."""
    draft = path.with_name(f".draft-{secrets.token_hex(4)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        ours = path.is_relative_to(data_folder()) or path.is_relative_to(config_folder())
        problem = _("Cannot write {path}: {cause}.", path=path, cause=cause_of(error))
        raise RefereeError(joined([problem, None if ours else _("Choose another place.")])) from error
    finally:
        if os.path.exists(draft):
            draft.unlink()


def write_document(path: Path, kind: str, version: int, body: dict[str, Any]) -> None:
    """Writes versioned JSON atomically, with each of its second-level entries on one line."""

    def text(value: Any, depth: int) -> str:
        if not isinstance(value, dict) or not value or depth == 2:
            return json.dumps(value, ensure_ascii=False)
        pad = "  " * depth
        rows = (f"{pad}  {text(str(key), 2)}: {text(item, depth + 1)}" for key, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{pad}}}"

    with replacing(path) as draft:
        draft.write_text(text({"format": f"blink-{kind}", "version": version, **body}, 0) + "\n", encoding="utf-8")


def read_document(path: Path, kind: str, newest: int) -> dict[str, Any]:
    """Reads what `write_document` wrote, in any format version up to `newest`."""
    what = _KINDS.get(kind, _("one of the referee's files"))
    try:
        if path.stat().st_size > _LARGEST_JSON_BYTES:
            raise RefereeError(_("{path} is far too large to be {kind}. Check the name.", path=path, kind=what))
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise RefereeError(
            _("Cannot open {path}: {cause}. Check the name.", path=path, cause=cause_of(error))
        ) from error
    except (ValueError, RecursionError) as error:
        problem = _("{path} is damaged or is not {kind}: it is not valid JSON. Make it again.", path=path, kind=what)
        raise RefereeError(problem) from error
    if not isinstance(document, dict) or document.get("format") != f"blink-{kind}":
        raise RefereeError(_("{path} is not {kind}. Check the name.", path=path, kind=what))
    if not isinstance(document.get("version"), int) or document["version"] < 1:
        raise RefereeError(_("{path} is damaged: it has no format version. Make it again.", path=path))
    if document["version"] > newest:
        raise RefereeError(_("{path} comes from a newer referee. Upgrade this one to open it.", path=path))
    return document
