import pytest

from referee.cli.main import main
from referee.game.moves import Gathering, Removal
from referee.game.rules import Rules
from referee.game.statements import Edit
from referee.library import games, videos
from tests.replay.films import film
from tests.replay.scripts import followed, opening, put

OFFSET_S = 100.0


@pytest.fixture
def referee(capsys):
    """Runs the command, and gives its exit code, output and errors."""

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def numbered_video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("numbered") / "numbered.mp4", frames=450, sound="aac")


@pytest.fixture
def record(numbered_video):
    """Puts a scripted game in the library, as a table would."""

    def save(moves, rules=None, offset_s=0.0, names=("Ann", "Bo"), game_id="scripted", filmed=True):
        footage, name = None, game_id
        if filmed:
            recording = videos.Recording()
            recording.video.write_bytes(numbered_video.read_bytes())
            footage, name = recording.footage(offset_s), recording.name
            recording.close()
        return games.create(followed(moves, rules, names, game_id), "table", name, footage=footage)

    return save


@pytest.fixture
def recorded(record):
    """A game with a foul at 2 s, a lost race at 4.3, a doubt at 5, a stall, a correction and a win."""
    t = OFFSET_S
    moves = [
        opening("1 red star", "2 blue moon", t=t + 0.2),
        put(t + 1.0, "bottom", 0, "1 green drop"),
        put(t + 2.0, "top", 1, "3 gray bolt"),
        Removal(t + 3.0, t + 3.0, 1, None),
        put(t + 4.0, "bottom", 1, "2 yellow star"),
        put(t + 4.3, "top", 1, "5 blue bolt"),
        put(t + 5.0, "top", 0, {"4 green moon": 0.5, "4 gray moon": 0.4}),
        put(t + 10.0, "bottom", 1, "5 red drop"),
        put(t + 11.0, "top", 1, "3 brown moon"),
        put(t + 12.0, "bottom", 1, "3 red flower"),
        Gathering(t + 14.0, t + 14.0),
        Edit(t + 14.0, 8, verdict="legal"),
    ]
    return record(moves, Rules(deal=(5, 8)), OFFSET_S, ("=Ann<b>", "Zoë"))


@pytest.fixture
def correct(recorded):
    """Adds entries to the recorded game's log."""
    return lambda *entries: games.append(recorded.id, entries)
