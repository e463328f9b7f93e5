"""The report: one page that holds all its pictures and clips, and opens offline."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import jinja2

from referee.game import words
from referee.game.cards import FEATURES
from referee.report import findings
from referee.report.case import Case
from referee.report.studio import Studio
from referee.version import __version__


def write_report(
    case: Case, path: Path, progress: Callable[[float], None] = lambda share: None, studio: Studio | None = None
) -> None:
    """`studio` is one that has been following the case."""
    with closing(studio or Studio(case)) as studio:
        outline = studio.finish(progress)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("referee.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["clock"] = words.clock
    templates.globals.update(
        case=case, outline=outline, words=words, findings=findings, features=FEATURES, version=__version__
    )
    # A file's name may hold bytes that are not text at all.
    with path.open("w", encoding="utf-8", errors="replace") as page:
        page.writelines(templates.get_template("report.html").generate())
