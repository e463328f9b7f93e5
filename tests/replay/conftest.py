import pytest

from referee.cli.main import main
from referee.game.corrections import Overrule
from referee.game.log import GameLog, Names
from referee.game.moves import Gathering, Move, Removal
from referee.game.rules import Rules
from referee.live import library
from referee.live.logformat import HEADING, to_line
from tests.replay.films import film
from tests.replay.scripts import opening, put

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
def recorded(numbered_video):
    """A game in the library with a foul at 2 s, a lost race at 4.3, a doubt at 5, a stall, a correction and a win."""
    log = GameLog(Rules(deal=(5, 8)))
    log.amend(Names(("=Ann<b>", "Zoë")))
    for t, move in (
        (0.2, lambda t: opening("1 red star", "2 blue moon", t=t)),
        (1.0, lambda t: put(t, "bottom", 0, "1 green drop")),
        (2.0, lambda t: put(t, "top", 1, "3 gray bolt")),
        (3.0, lambda t: Removal(t, t, 1, None)),
        (4.0, lambda t: put(t, "bottom", 1, "2 yellow star")),
        (4.3, lambda t: put(t, "top", 1, "5 blue bolt")),
        (5.0, lambda t: put(t, "top", 0, {"4 green moon": 0.5, "4 gray moon": 0.4})),
        (10.0, lambda t: put(t, "bottom", 1, "5 red drop")),
        (11.0, lambda t: put(t, "top", 1, "3 brown moon")),
        (12.0, lambda t: put(t, "bottom", 1, "3 red flower")),
        (14.0, lambda t: Gathering(t, t)),
    ):
        log.tick(OFFSET_S + t - 0.1)
        log.feed(move(OFFSET_S + t))
    log.amend(Overrule(OFFSET_S + 14, 8, "legal"))
    game = library.create(OFFSET_S)
    game.video.write_bytes(numbered_video.read_bytes())
    game.log_path.write_text(HEADING + "".join(map(to_line, log.entries)), encoding="utf-8")
    return game


@pytest.fixture
def correct(recorded):
    """Adds entries to the recorded game's log, as the live table would."""

    def append(*entries):
        with recorded.log_path.open("a", encoding="utf-8") as log:
            log.writelines(map(to_line, entries))

    return append


@pytest.fixture
def record(numbered_video):
    """Puts a scripted game in the library."""

    def save(moves, rules, offset_s=0.0):
        log = GameLog(rules)
        log.amend(Names(("Ann", "Bo")))
        for move in moves:
            log.tick(move.t - 0.1)
            log.feed(move) if isinstance(move, Move) else log.amend(move)
        game = library.create(offset_s, game_id="scripted")
        game.video.write_bytes(numbered_video.read_bytes())
        game.log_path.write_text(HEADING + "".join(map(to_line, log.entries)), encoding="utf-8")
        return game

    return save
