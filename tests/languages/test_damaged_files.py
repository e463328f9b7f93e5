"""What a library or a parser says of a damaged file is English, and stays out of the other languages."""

import pytest

from referee.club import export
from referee.club.database import Database
from referee.errors import RefereeError
from referee.files import config_folder, write_document
from referee.languages import speaking, translated
from referee.library import games
from referee.live import settings
from referee.vision.deck import Deck
from referee.vision.profile import Profile


def written(kind, read, **body):
    def attempt(path):
        write_document(path, kind, 1, body)
        read(path)

    return attempt


def log(path):
    path.write_text("{\n")
    games.read_rows(path)


def club(path):
    path.write_bytes(b"not a database " * 100)
    with Database(path).reading():
        pass


@pytest.mark.parametrize(
    ("attempt", "english", "german"),
    [
        (written("profile", Profile.load, papers_rgb="white"), "could not convert", "technischer Fehler"),
        (written("profile", Profile.load), "it has no", "papers_rgb"),
        (written("deck", Deck.load, colors={"red": ["rot"]}), "is not a colour", "technischer Fehler"),
        (written("club", export.read, contests=[3]), "Expected", "technischer Fehler"),
        (written("settings", lambda _: settings.recall(), names=3), "Expected", "technischer Fehler"),
        (log, "it is not JSON", "technischer Fehler"),
        (club, "it is damaged", "beschädigt"),
    ],
)
def test_the_cause_is_named_in_english_and_no_english_reaches_another_language(attempt, english, german):
    config_folder().mkdir(parents=True)
    with pytest.raises(RefereeError, match=english) as refusal:
        attempt(config_folder() / "watch.json")
    with speaking("de"):
        said = translated(str(refusal.value))
    assert german in said and english not in said
