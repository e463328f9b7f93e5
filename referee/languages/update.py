"""`python -m referee.languages.update` brings every catalogue up to date with the messages in the source."""

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from referee.languages.catalogue import FOLDER, IN_SCRIPTS
from referee.languages.viewer import LANGUAGES

_ROOT = FOLDER.parent.parent
_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"), ("**.js", "javascript")]
_OPTIONS = {"**.html": {"silent": "false"}}


def extract() -> Catalog:
    template = Catalog()
    for package in ("referee", "calibration"):
        for name, line, source, _, context in extract_from_dir(_ROOT / package, _METHODS, _OPTIONS):
            comments = [IN_SCRIPTS] if name.endswith(".js") else []
            template.add(source, locations=[(f"{package}/{name}", line)], auto_comments=comments, context=context)
    return template


def main() -> None:
    template = extract()
    for code in sorted(LANGUAGES.keys() - {"en"}):
        path = FOLDER / f"{code}.po"
        with path.open("rb") as file:
            po = read_po(file, abort_invalid=True)
        po.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, po, width=120, ignore_obsolete=True, no_location=True)
        missing = [
            each.id for each in po if each.id and not (all(each.string or [""]) if each.pluralizable else each.string)
        ]
        print(f"{path.name}: {len(po)} messages, {len(missing)} to translate", *missing, sep="\n  ")


if __name__ == "__main__":
    main()
