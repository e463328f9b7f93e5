"""The kinds of file that can be made from a case."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.report.case import Case
    from referee.report.clip_cutter import ClipCutter

SUFFIXES = {
    "csv": (".csv",),
    "report": (".html", ".htm"),
    "annotate": (".mp4", ".m4v", ".mov"),
    "bug-report": (".zip",),
    "truth": (".zip",),
}
_WHAT = {
    "csv": "The table is CSV",
    "report": "The report is a web page",
    "annotate": "The annotated video is MP4",
    "bug-report": "A bug report is a zip file",
    "truth": "A checked game is a zip file",
}


def check_suffix(kind: str, path: Path) -> None:
    """A name that promises another format would give a file that nothing opens. One with no suffix promises none."""
    suffix = path.suffix.lower()
    if suffix[1:2].isalpha() and suffix not in SUFFIXES[kind] and (kind, suffix) != ("csv", ".txt"):
        printing = " For a PDF, print that page from a browser." if (kind, suffix) == ("report", ".pdf") else ""
        better = path.with_suffix(SUFFIXES[kind][0])
        raise RefereeError(f"{_WHAT[kind]}, so it cannot be written as {path}. Name it {better}.{printing}")


def write(
    kind: str,
    case: Case,
    path: Path,
    progress: Callable[[float], None],
    cutter: ClipCutter | None = None,
    note: str = "",
) -> None:
    """A report may have a `cutter` that has made a start, and a bug report takes a `note`."""
    from referee.report import annotate, bug_report, csv_export, html_report, truth
    from referee.report.clip_cutter import ClipCutter

    match kind:
        case "csv":
            csv_export.write_csv(case, path)
        case "report":
            with closing(cutter or ClipCutter(case.video)) as cutting:
                html_report.write_report(case, cutting, path, progress)
        case "annotate":
            annotate.write_annotated(case, path, progress)
        case "truth":
            truth.write_checked_game(case, path)
        case "bug-report":
            bug_report.write_bug_report(case, path, note)
