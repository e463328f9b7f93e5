"""How a foul stops the race: `python -m benchmark.hearing`.

Simulated players hear the table's calls and act on them. The table is given what a tracker might report of them, and
then, for a few games, what the real one makes of a film of the same play. Speech is timed with espeak-ng.
"""

import argparse
import io
import os
import subprocess
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

import numpy as np

from fixtures.footage import Setup
from fixtures.hearing import FilmOf, HearingPlayers
from fixtures.script import FLIP_S, Act, Script, printing
from referee import books
from referee.game import seating
from referee.game.cards import Belief, Card
from referee.game.events import Event, Play
from referee.game.moves import Gathering, Move, Opening, Placement, Removal, Sighting
from referee.game.rules import Rules
from referee.game.state import State
from referee.languages import LANGUAGES, speaking, translated
from referee.live import voice
from referee.live.game import Game
from referee.live.settings import Settings
from referee.live.table import LiveTable
from referee.live.voice import Announcement
from referee.messages import seat_name
from referee.pipeline import FrameStep
from referee.video.frame import Frame
from referee.vision.reader import Reader

LONGEST_S = 1.5
_SEATS = ("bottom", "top")
_SQUARE = ((0.0, 0.0), (10.0, 0.0), (10.0, 15.0), (0.0, 15.0))
_STEP_S, _LONGEST_GAME_S = 0.05, 400
_NOTICING_S = (0.15, 0.45)
_TOO_BRIEF_S = 0.15
"""A card that is covered sooner than this is not seen at all."""
_UNREAD, _TAKEN_FOR_A_PLAY = 0.04, 0.3
"""How often a card has no name, and how often a lifting is reported as a play of the card that it uncovered."""
_WORDS_A_MINUTE = round(175 * 1.1)
"""espeak-ng's usual speed, at the page's rate."""
_TIMING_S, _SAME_LANDING_S = 0.05, 0.25
_COUNTED = ("games", "winners right", "accused", "stops", "won meanwhile", "counted in", "right", "no worse")
"""At a count-in, the piles and the counts are `right`, or `no worse` if all is right from the foul on."""
_Pile = list[tuple[float, int | None]]
"""When each card was laid, and by whom."""


@dataclass
class Outcome:
    script: Script
    counts: Counter[str] = field(default_factory=Counter)
    whistle_s: list[float] = field(default_factory=list)
    """From the verdict to the whistle, in processor time."""
    in_play: set[str] = field(default_factory=set)
    """What was said while the race was on."""


class _TimedTable(LiveTable):
    verdict_at: float | None = None
    """In processor time."""

    def _call(self, game: Game, events: list[Event]) -> None:
        self.verdict_at = time.thread_time()
        super()._call(game, events)
        self.verdict_at = None


class _Hearing:
    """A table, and the comparison of what it holds with what the players did."""

    def __init__(self, script: Script, deal: tuple[int, ...], sides_swapped: bool = False) -> None:
        """With `sides_swapped`, the script's first player is the second in the order of the deal."""
        self._sides_swapped = sides_swapped
        self.table = _TimedTable(Rules(deal=deal), Settings(record=False), books.Table())
        self.table.listeners, self.table.on_change = 1, self._note_whistle
        self.outcome, self._deal, self._heard = Outcome(script), deal, 0
        self._stopped = False

    def close(self) -> None:
        self.table.close()

    def step(self, t: float, moves: list[Move], quiet_until: float) -> list[Announcement]:
        table = self.table
        with table.lock:
            table.t = t
            for move in moves:
                table.feed(move)
            table.tick(t, quiet_until)
            news = [said for number, said in table.announcer.said if number > self._heard]
            self._heard = table.announcer.said[-1][0]
            if not (game := table.game):
                return news
            state = game.state
            for said in news:
                self._score(said, state, t, t - game.stirred_at)
        return news

    def finish(self) -> Outcome:
        with self.table.lock:
            state = max((game.state for game in self.table.games), key=lambda state: len(state.cards))
        script, counts = self.outcome.script, self.outcome.counts
        fouls = [act for act in script.acts if act.foul]
        counts["games"] += 1
        counts["winners right"] += state.end is not None and self._player(state, state.end.winner) == script.winner
        called = [call for call in state.record.calls if call.get("verdict") == "illegal"]
        for call in called:
            player = self._player(state, call["seat"])
            true = (abs(act.t - call["t"]) < _SAME_LANDING_S and player in (act.seat, None) for act in fouls)
            counts["accused"] += not any(true)
        return self.outcome

    def _note_whistle(self) -> None:
        table = self.table
        number, last = table.announcer.said[-1]
        if table.verdict_at is not None and number > self._heard and last.sound == "whistle":
            self.outcome.whistle_s.append(time.thread_time() - table.verdict_at)
            table.verdict_at = None

    def _score(self, said: Announcement, state: State, t: float, still_s: float) -> None:
        counts = self.outcome.counts
        if said.speech and state.playing and still_s < 1:
            self.outcome.in_play.add(said.speech)
        if said.sound == "whistle":
            counts["stops"] += 1
        elif self._stopped and state.end:
            counts["won meanwhile"] += 1
        self._stopped = state.playing and said.sound != "countdown" and (self._stopped or said.sound == "whistle")
        if said.sound == "countdown" and state.stopped and (foul := state.laid(state.stopped.move)):
            ours = self._piles(state)
            true = _piles(self.outcome.script, t)
            tops = all(_is_same(mine, real) for mine, real in zip(ours, true, strict=True))
            counts["counted in"] += 1
            owing = [owed.seat for owed in state.owed]  # A lost race stops nothing, and these players let it lie.
            counted = [left - owing.count(seat) for seat, left in zip(state.seats, state.left, strict=True)]
            left = tuple(counted[:: -1 if self._sides_swapped else 1])
            counts["right"] += tops and _shares(ours, 0.0) == _shares(true, 0.0) and left == self._left(true)
            counts["no worse"] += tops and _shares(ours, foul.t - _TIMING_S) == _shares(true, foul.t - _TIMING_S)

    def _left(self, piles: list[_Pile]) -> tuple[int, ...]:
        laid = Counter(player for pile in piles for _, player in pile)
        return tuple(cards - 1 - laid[player] for player, cards in enumerate(self._deal))

    def _piles(self, state: State) -> list[_Pile]:
        """In the script's order. A tracker numbers the piles as it likes."""
        acts, played = self.outcome.script.acts, state.cards[state.players :]
        elsewhere = [min(acts, key=lambda act: abs(act.t - laid.t)).pile != laid.pile for laid in played]
        swapped = 2 * sum(elsewhere) > len(elsewhere)
        piles = state.piles[:: -1 if swapped else 1]
        return [[(laid.t, self._player(state, laid.seat)) for laid in pile] for pile in piles]

    def _player(self, state: State, seat: str | None) -> int | None:
        return None if seat is None else seating.nearest(seat, state.seats) ^ self._sides_swapped


def _piles(script: Script, t: float) -> list[_Pile]:
    piles: list[_Pile] = [[(0.0, None)] for _ in script.opening]
    for act in sorted((act for act in script.acts if act.t <= t), key=lambda act: act.t):
        if act.kind == "takeback":
            piles[act.pile].pop()
        elif act.kind in ("play", "reset"):
            piles[act.pile].append((act.t, act.seat))
    return piles


def _is_same(ours: _Pile, true: _Pile) -> bool:
    """Whether the same card is on top. It is known by its landing, since a reader may have its own names."""
    return len(ours) == len(true) == 1 or abs(ours[-1][0] - true[-1][0]) < _SAME_LANDING_S


def _shares(piles: list[_Pile], from_t: float) -> Counter[tuple[int, int | None]]:
    """How many cards each player has in each pile, of those that were laid from that time on."""
    laid = ((pile, t, seat) for pile, cards in enumerate(piles) for t, seat in cards[1:])
    return Counter((pile, seat) for pile, t, seat in laid if t >= from_t)


class _Eyes:
    """Stands in for the tracker. It is late, can take a lifting amiss, and `misses` a card covered at once."""

    def __init__(self, script: Script, rng: np.random.Generator, misses: bool) -> None:
        self._misses = misses
        self._script, self._rng, self._noticed = script, rng, 0
        self._pending: list[tuple[float, Act]] = []
        self._stacks = [[card] for card in script.opening]
        self._known = [[card] for card in script.opening]

    def moves(self, t: float) -> Iterator[Move]:
        acts, self._noticed = self._script.acts[self._noticed :], len(self._script.acts)
        self._pending += [(act.t + self._rng.uniform(*_NOTICING_S), act) for act in acts if act.kind != "feint"]
        self._pending.sort(key=lambda pair: pair[1].t)
        while self._pending and self._pending[0][0] <= t:
            _, act = self._pending.pop(0)
            if move := self._lifting(act, t) if act.kind == "takeback" else self._landing(act, t):
                yield move

    def quiet_until(self, t: float) -> float:
        return min([t, *(act.t for _, act in self._pending)])

    def _landing(self, act: Act, t: float) -> Move | None:
        stack, known = self._stacks[act.pile], self._known[act.pile]
        direct = stack[-1] == known[-1]
        stack.append(act.card)
        if self._misses and any(
            later.pile == act.pile and later.t - act.t < _TOO_BRIEF_S for _, later in self._pending
        ):
            return None
        known.append(act.card)
        move = Placement(act.t, t, act.pile, _SEATS[act.seat], self._sighting(act.card, t), direct=1.0, played=1.0)
        return move if direct else replace(move, direct=0.3, unseen=0.7)

    def _lifting(self, act: Act, t: float) -> Move:
        stack, known = self._stacks[act.pile], self._known[act.pile]
        stack.pop()
        seen = self._sighting(stack[-1], t)
        if stack[-1] in known and self._rng.random() > _TAKEN_FOR_A_PLAY:
            depth = known[::-1].index(stack[-1])
            del known[-depth:]
            return Removal(act.t, t, act.pile, None, depth, seen.belief)
        known.append(stack[-1])
        return Placement(act.t, t, act.pile, _SEATS[act.seat], seen, direct=1.0, played=1.0)

    def _sighting(self, card: Card, t: float) -> Sighting:
        return Sighting(Belief.of(None if self._rng.random() < _UNREAD else card), _SQUARE, t)


def play(seed: int, deal: tuple[int, ...] = (30, 30), cards: list[Card] | None = None, misses: bool = False) -> Outcome:
    rng = np.random.default_rng([seed, 25])
    names = [f"{kind}{number}" for kind in ("ink", "shape") for number in range(6)]
    players = HearingPlayers(cards or printing(names[:6], names[6:], rng), deal, rng)
    script, eyes = players.script, _Eyes(players.script, rng, misses)
    with closing(_Hearing(script, deal)) as hearing:
        tops = tuple(Sighting(Belief.of(card), _SQUARE, FLIP_S) for card in script.opening)
        hearing.step(FLIP_S, [Opening(FLIP_S, FLIP_S, tops)], FLIP_S)
        for t in (FLIP_S + step * _STEP_S for step in count(1)):
            players.play_until(t)
            for said in hearing.step(t, list(eyes.moves(t)), eyes.quiet_until(t)):
                stopped = hearing.table.game and hearing.table.game.state.stopped
                if said.sound == "whistle":
                    players.hear_whistle(t)
                elif said.sound == "countdown":
                    players.hear_count(t)
                elif said.instruction and stopped and players.stopped:
                    players.lift(t, stopped.pile, stopped.to_lift)
            over = not players.stopped and (not all(players.held) or players.tied) and t > players.last_t + 6
            if over or t > _LONGEST_GAME_S:
                break
        script.winner = next((seat for seat, held in enumerate(players.held) if not held), None)
        script.end_t = t
        hearing.step(t, [Gathering(t, t)], t)
        return hearing.finish()


def filmed(seed: int, deal: tuple[int, ...] = (12, 12)) -> Outcome:
    """The players of a film do what they did when they heard the calls, whatever this table says."""
    film = FilmOf(
        seed, Setup(deal=deal, trouble="none", seating="opposite"), lambda cards: play(seed, deal, cards).script
    )
    first = film.shoulders[0]  # The deal begins with the player at the bottom of the picture, or else on its left.
    step = FrameStep(Reader.built_in(), len(deal))
    with closing(_Hearing(film.script, deal, sides_swapped=bool(first[0] > first[1]))) as hearing:
        for t, bgr in film.frames():
            hearing.step(t, step.feed(Frame(t, bgr)), step.quiet_until())
        hearing.step(t, step.finish(), t)
        return hearing.finish()


def calls_in_play() -> list[str]:
    """All that can be said while cards are being played, with the longest names that are called out."""
    names = [None, "Alexandra", "Sebastian", *map(seat_name, ("bottom", "top", "left", "right"))]
    fouls = [Play(0, 0, 0, "top", None, 1, (), 0, None, "illegal", None, late=late) for late in (None, 0.3)]
    calls = [voice.halt(name, gentle) for name in names for gentle in (False, True)]
    calls += [voice.accusation(foul, name, gentle) for foul in fouls for name in names for gentle in (False, True)]
    return [*map(voice.sentence, calls), *voice.WARNINGS.values(), voice.STUCK, voice.WAIT, voice.PAUSED, voice.PLAY_ON]


def spoken_s(speech: str, language: str) -> float:
    """Without the silence that espeak-ng puts before and after it."""
    with speaking(language):
        command = ["espeak-ng", "--stdout", "-v", language, "-s", str(_WORDS_A_MINUTE), translated(speech)]
    with wave.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as sound:
        heard = np.flatnonzero(np.abs(np.frombuffer(sound.readframes(10**7), np.int16).astype(int)) > 300)
        return float(heard[-1] - heard[0]) / sound.getframerate()


def _summary(outcomes: list[Outcome]) -> str:
    counts = sum((outcome.counts for outcome in outcomes), Counter[str]())
    return ", ".join(f"{name} {counts[name]}" for name in _COUNTED)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.hearing", description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--filmed", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    seeds, outcomes = count(options.first_seed), list[Outcome]()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        for title, game, games in (
            ("From moves", play, options.games),
            ("With cards missed", partial(play, misses=True), options.games),
            ("From film", filmed, options.filmed),
        ):
            played = [game(next(seeds)) for _ in range(games)]
            print(f"{title}: {_summary(played)}", flush=True)
            outcomes += played
    if delays_s := [delay_s for outcome in outcomes for delay_s in outcome.whistle_s]:
        print(f"Verdict to whistle: {1000 * np.median(delays_s):.0f} ms, and at most {1000 * max(delays_s):.0f}")
    calls = {*calls_in_play(), *(said for outcome in outcomes for said in outcome.in_play)}
    for language in LANGUAGES:
        seconds, longest = max((spoken_s(call, language), call) for call in calls)
        stop_s = spoken_s(voice.sentence(voice.halt("Ann", gentle=False)), language)
        verdict = "" if seconds <= LONGEST_S else f", which is over {LONGEST_S} s"
        print(f"{language}: “Stop, Ann” takes {stop_s:.2f} s. The longest is “{longest}”, at {seconds:.2f} s{verdict}")


if __name__ == "__main__":
    main()
