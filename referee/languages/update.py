"""`python -m referee.languages.update` brings every catalogue up to date with the messages in the source."""

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from referee.languages.catalogue import FOLDER
from referee.languages.viewer import LANGUAGES

_ROOT = FOLDER.parent.parent
_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"), ("**.js", "javascript")]
_OPTIONS = {"**.html": {"silent": "false"}}


def extract() -> Catalog:
    template = Catalog()
    for package in ("referee", "calibration"):
        for name, line, source, _, context in extract_from_dir(_ROOT / package, _METHODS, _OPTIONS):
            template.add(source, locations=[(f"{package}/{name}", line)], context=context)
    return template


def main() -> None:
    template = extract()
    for code in sorted(LANGUAGES.keys() - {"en"}):
        path = FOLDER / f"{code}.po"
        with path.open("rb") as file:
            po = read_po(file, abort_invalid=True)
        po.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, po, width=120, ignore_obsolete=True, include_lineno=False, sort_by_file=True)
        missing = sum(not (all(entry.string or [""]) if entry.pluralizable else entry.string) for entry in po)
        print(f"{path.name}: {len(po)} messages, {missing} to translate")


if __name__ == "__main__":
    main()
