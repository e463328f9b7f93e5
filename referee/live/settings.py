"""What `watch` remembers from one evening to the next."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from referee.errors import RefereeError
from referee.files import config_folder, read_document, write_document
from referee.game.rules import HouseRule, Rules
from referee.messages import _

_VERSION = 3
"""Each version has added fields, which have defaults."""
_HOUSE_RULES = ("stall_s", "stall_alarm", "ask", "same_colors", "foul", "penalty_cards")


@dataclass(frozen=True)
class Settings:
    """`record` is None until the question has been answered. Those from `stall_s` are as in `Rules`."""

    camera: str | None = None
    record: bool | None = None
    library_gb: Annotated[float, msgspec.Meta(gt=0, lt=1e6)] = 5.0
    names: list[str] = field(default_factory=list)
    gentle: bool = False
    welcomed: bool = False
    """The page has asked who is playing."""
    children: list[str] = field(default_factory=list)
    stall_s: Annotated[float, msgspec.Meta(gt=0)] | None = None
    stall_alarm: bool = True
    ask: bool = True
    same_colors: tuple[str, str] | None = None
    foul: HouseRule = "take-back"
    penalty_cards: Annotated[int, msgspec.Meta(ge=1, le=10)] = 2


def house_rules(source: Rules | Settings) -> dict[str, Any]:
    """The rules that suit a family rather than one game, and so are remembered."""
    return {name: getattr(source, name) for name in _HOUSE_RULES}


def _path() -> Path:
    return config_folder() / "watch.json"


def recall() -> Settings:
    if not _path().exists():
        return Settings()
    try:
        settings = msgspec.convert(read_document(_path(), "settings", _VERSION), Settings)
        Rules(**house_rules(settings))
    except (msgspec.ValidationError, ValueError) as error:
        advice = _(
            "A value makes no sense ({detail}) in {path}. Mend it, or delete the file.", detail=str(error), path=_path()
        )
        raise RefereeError(advice) from error
    return settings


def remember(**changes: Any) -> None:
    write_document(_path(), "settings", _VERSION, asdict(replace(recall(), **changes)))
