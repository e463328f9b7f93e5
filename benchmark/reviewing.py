"""Times a correction in the review, a list of 1,000 past games, and a replay of one game against one of ten."""

import itertools
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from benchmark.speed import replay
from referee import books
from referee.cli.commands.demo import DEAL, VIDEO
from referee.game.cards import Belief, Card
from referee.game.following import Follower
from referee.game.moves import Gathering, Opening, Placement, Sighting
from referee.game.record import Record
from referee.library import games, shelf
from referee.review.summary import summaries
from referee.video.encoding import Mp4Writer
from referee.video.file import VideoFile
from referee.vision.deck import built_in_editions
from referee.web.review.games import page_of_games
from referee.web.review.reviewing import said_by
from referee.web.review.state import review_json

CORRECTION_S, LIST_S, TEN_GAMES_TIMES = 0.2, 1.0, 11.0
_PAUSE_S = 4.0
_QUAD = ((0.0, 0.0), (60.0, 0.0), (60.0, 90.0), (0.0, 90.0))


def whole_game(seed: int) -> Record:
    """Of 60 cards. One play in five is in doubt, and some are fouls."""
    rng, deck = random.Random(seed), built_in_editions()[0]
    cards = rng.sample([Card(*parts) for parts in itertools.product(range(1, 6), deck.colors, deck.shapes)], 120)

    def seen(card: Card, t: float, chance: float = 0.999) -> Sighting:
        return Sighting(Belief(((card, chance), (rng.choice(cards), 1 - chance))), _QUAD, t)

    tops = [cards.pop(), cards.pop()]
    follower = Follower(Record("game", names=("Ann", "Bo")), Opening(0, 0, tuple(seen(top, 0) for top in tops)))
    for t in range(1, 58):
        pile, foul = rng.randrange(2), rng.random() < 0.06
        cards.remove(card := next(card for card in cards if card.matches(tops[pile]) != foul))
        direct, chance = (0.7, 0.65) if rng.random() < 0.2 else (0.999, 0.999)
        tops[pile], seat = card, ("top", "bottom")[t % 2]
        chances = {"direct": direct, "unseen": 1 - direct, "played": 1.0, "seat_chance": 0.999}
        follower.feed(Placement(t, t + 0.1, pile, seat, seen(card, t, chance), **chances))  # type: ignore[arg-type]
    follower.feed(Gathering(63, 63))
    return follower.record


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """By the wall clock, and in processor time."""
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall_s, time.process_time() - cpu_s


def corrections() -> None:
    """From the command to the JSON that the page draws, with the log on the disk and the club brought up to date."""
    game = games.create(whole_game(0), "table")
    books.sync(game.id)
    commands = [{"do": "edit", "move": laid.move, "verdict": "legal"} for laid in game.state.doubts]
    commands += [{"do": "add", "move": 9, "seat": "top"}, {"do": "undo"}, {"do": "redo"}, {"do": "strike", "move": 20}]
    times = [timed(lambda c=c: review_json(books.change(game.id, said_by(c), True))) for c in commands]  # type: ignore[misc]
    walls_s, cpus_s = zip(*times, strict=True)
    print(
        f"A correction: median {statistics.median(walls_s):.3f} s, worst {max(walls_s):.3f} s"
        f" (processor {statistics.median(cpus_s):.3f} and {max(cpus_s):.3f} s; target {CORRECTION_S} s)"
    )


def listing() -> None:
    log = games.path_of(games.create(replace(whole_game(1), id="past"), "table").id).read_bytes()
    for number in range(1000 - len(games.ids())):
        games.path_of(f"past-{number}").write_bytes(log)
    summaries(shelf.shelf()[-1:])
    for which in ("the first time", "again"):
        wall_s, cpu_s = timed(lambda: page_of_games(1))
        print(f"The page of 1,000 past games, {which}: {wall_s:.2f} s (processor {cpu_s:.2f} s; target {LIST_S} s)")


def repeated(path: Path, count: int) -> None:
    """The bundled game over and over, with a pause before each on the table as it is before the flip."""
    video, start_s = VideoFile(VIDEO), 0.0
    first = next(iter(VideoFile(VIDEO, 0, 0.1))).bgr
    with closing(Mp4Writer(path, first.shape[1::-1], video.fps)) as writer:
        for _ in range(count):
            for frame in range(round(_PAUSE_S * video.fps)):
                grain = np.random.default_rng(frame).integers(0, 4, first.shape, np.uint8)  # Or it would be a freeze.
                writer.write(start_s + frame / video.fps, cv2.subtract(first, grain))
            for t, bgr in video:
                writer.write(start_s + _PAUSE_S + t, bgr)
            start_s += _PAUSE_S + t + 1 / video.fps


def ten_games(folder: Path) -> None:
    """The whole command, with its report."""
    costs = []
    for count in (1, 10):
        repeated(video := folder / f"{count}.mp4", count)
        costs.append(replay(video, "--deal", ",".join(map(str, DEAL)), "--report", page := folder / "report.html"))
        found = page.read_text("utf-8").count('<section class="game">')
        print(f"{count} in a video, {found} found: {costs[-1]}", flush=True)
    ratio = costs[1].cpu_s / costs[0].cpu_s
    print(f"Ten games take {ratio:.1f} times the processor time of one (target {TEN_GAMES_TIMES:g})")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, XDG_DATA_HOME=home):
        corrections()
        listing()
        ten_games(Path(home))


if __name__ == "__main__":
    main()
