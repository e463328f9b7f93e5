"""The report: one page that holds all its pictures and clips, and opens offline."""

from collections.abc import Callable
from pathlib import Path

import jinja2

from referee.game import words
from referee.languages.templates import translating
from referee.messages import capitalised
from referee.report import explanation, findings
from referee.report.case import Case
from referee.report.clip_cutter import ClipCutter
from referee.version import __version__


def write_report(
    case: Case, cutter: ClipCutter, path: Path, progress: Callable[[float], None] = lambda share: None
) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("referee.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    translating(templates)
    templates.filters.update(clock=words.clock, capitalised=capitalised)
    templates.globals.update(sureness=explanation.sureness, remarks=explanation.remarks_in(case))
    templates.globals.update(case=case, words=words, findings=findings, version=__version__)
    # These are compiled while the last clips are being cut.
    template, _ = map(templates.get_template, ("report.html", "parts.html"))
    templates.globals["outline"] = cutter.finish(case, progress)
    # A file's name may hold bytes that are not text at all.
    with path.open("w", encoding="utf-8", errors="replace") as page:
        page.writelines(template.generate())
