"""What `watch` remembers from one evening to the next."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.files import config_folder, read_document, write_document

_VERSION = 1


@dataclass(frozen=True)
class Settings:
    """`record` is None until the question has been answered."""

    camera: str | None = None
    record: bool | None = None
    library_gb: float = 5.0
    names: list[str] = field(default_factory=list)


def _path() -> Path:
    return config_folder() / "watch.json"


def recall() -> Settings:
    if not _path().exists():
        return Settings()
    stored = read_document(_path(), "settings", _VERSION)
    settings = Settings(**{key: stored[key] for key in asdict(Settings()) if key in stored})
    sound = {
        "camera": isinstance(settings.camera, str | None),
        "record": isinstance(settings.record, bool | None),
        "library_gb": isinstance(settings.library_gb, int | float) and 0 < settings.library_gb < 1e6,
        "names": isinstance(settings.names, list) and all(isinstance(name, str) for name in settings.names),
    }
    for key in (key for key in sound if not sound[key]):
        raise RefereeError(f'"{key}" in {_path()} has a value that makes no sense. Mend it, or delete the file.')
    return settings


def remember(**changes: Any) -> None:
    write_document(_path(), "settings", _VERSION, asdict(replace(recall(), **changes)))
