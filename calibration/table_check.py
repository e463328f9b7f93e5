"""Test my table: a few cards, a turn each and a foul on purpose, through the same steps as a real game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from calibration.readiness_watch import COVERED, LEARNING_PAGE, LIGHT_PAGE, READ_ABOVE, check
from referee.game.cards import Card
from referee.game.events import Event, Play, Reset
from referee.game.following import Games
from referee.game.moves import Gathering, Move, Notice, Opening, Placement, Quad, Sighting
from referee.game.rules import Rules, clockwise
from referee.live.readiness import READY, Readiness
from referee.messages import _, capitalised, joined, listed
from referee.pipeline import FrameStep
from referee.video.feed import LOST
from referee.video.frame import Frame
from referee.vision.reader import Reader

CAMERA_PAGE = "/setup"
_PATIENCE_S = 45.0
_LEAST_ROUNDS, _MOST_ROUNDS = 2, 4
_FOUL_TRIES = 3
_OBSTACLE_S = 3.0
_CHECK_GAP_S, _CHECKS = 0.8, 3
"""A passing hand can spoil one look at the cards, so a fault must show in several."""

_NO_PICTURE = Readiness(False, _("No picture comes from the camera. Check it, or choose another."), CAMERA_PAGE)
_NO_PILES = Readiness(
    False,
    _("The referee found no piles. Aim the camera down at the middle of the table, with every card wholly in view."),
    CAMERA_PAGE,
)
_NO_PLAY = Readiness(
    False,
    _("The referee saw no card played. Lay each card on top of a pile, and take your hand away."),
    CAMERA_PAGE,
)
_PILES_LOST = Readiness(
    False, _("The piles went out of sight. Leave them where they are, and keep the camera still."), CAMERA_PAGE
)
_UNREAD = Readiness(
    False, _("A card could not be read. If it lay flat and clear, teach the referee your deck."), LEARNING_PAGE
)
_MISREAD = Readiness(False, _("A card was given the wrong name. Teach the referee your deck."), LEARNING_PAGE)
_SAME_SEAT = Readiness(
    False,
    _("The referee cannot tell the players apart. Sit further from each other, and let it see more of your arms."),
    CAMERA_PAGE,
)
_UNSURE = Readiness(
    False,
    _("The referee was not sure enough to call the foul. Add light, and bring the camera closer and more overhead."),
    LIGHT_PAGE,
)


class Said(NamedTuple):
    """`sound` is one of the live page's, or empty."""

    sound: str
    words: str


@dataclass(frozen=True)
class Progress:
    """`heard` is the last thing that the referee made of the table, and `prompt` what to do next."""

    step: Literal["piles", "turns", "foul", "done"]
    prompt: str
    heard: str = ""
    said: tuple[Said, ...] = ()
    quads: tuple[Quad, ...] = ()
    verdict: Readiness | None = None


def _surely_read(sighting: Sighting) -> Card | None:
    return sighting.belief.card if sighting.belief.confidence > READ_ABOVE else None


class TableCheck:
    """`names` has one entry for each player, which may be empty. One player alone skips the seats.

    Any thread may read `progress`.
    """

    def __init__(self, names: Sequence[str], reader: Reader, gentle: bool = False) -> None:
        self.rules = Rules(players=max(2, len(names)), stall_alarm=False)
        self.games = Games(self.rules)
        self.seated_names: list[str] = []
        """The names in the order of the seats, once every player has a name and a seat."""
        self._names, self._gentle = names, gentle
        self._step = FrameStep(reader, self.rules.piles)
        self._seats: list[str | None] = [None] * len(names)
        self._turns = self._misses = self._first_foul_move = self._checks_left = 0
        self._t = self._check_at = 0.0
        self._waiting_since = self._obstructed_since = math.inf
        self._failure: Readiness | None = None
        self._foul_called = self._misread = False
        piles = (
            _("Lay three cards face up in a triangle, in the middle of the table.")
            if len(names) == 3
            else _("Lay two cards face up, side by side, in the middle of the table.")
        )
        self.progress = Progress("piles", piles, said=(Said("", piles),))

    def object_to_name(self) -> None:
        """The players say that a card was named wrongly. Any thread may call this."""
        self._misread = True

    def see(self, item: Frame | Notice) -> None:
        if self.progress.verdict:
            return
        if isinstance(item, Notice) and item.code == LOST:
            return self._finish(_NO_PICTURE)
        self._t, self._waiting_since = item.t, min(self._waiting_since, item.t)
        for move in self._step.feed(item):
            events = self.games.feed(move)
            self._follow(move)
            self._hear(events)
        if isinstance(item, Frame):
            self._hear(self.games.tick(self._step.quiet_until()))
            self._watch(self._step.shown(item))

    def _follow(self, move: Move) -> None:
        if self._failure or self._foul_called:
            return
        if isinstance(move, Gathering):
            self._fail(_PILES_LOST)
        elif isinstance(move, Opening):
            cards = [_surely_read(top) for top in move.piles]
            if not all(cards):
                return self._fail(_UNREAD)
            self._checks_left, self._check_at = _CHECKS, self._t
            self._next_turn(_("I see {cards}.", cards=listed(card.words() for card in cards if card)))
        elif isinstance(move, Placement) and move.sighting.quad:
            if not (card := _surely_read(move.sighting)):
                return self._fail(_UNREAD)
            heard = capitalised(card.words())
            if self.progress.step == "turns":
                player = self._turns % len(self._names)
                self._seats[player], self._turns = move.seat or self._seats[player], self._turns + 1
                self._next_turn(heard)
            else:
                self._waiting_since, self.progress = self._t, replace(self.progress, heard=heard)

    def _next_turn(self, heard: str) -> None:
        rounds, player = divmod(self._turns, len(self._names))
        if player == 0 and (rounds >= _MOST_ROUNDS or (rounds >= _LEAST_ROUNDS and self._told_apart)):
            self._first_foul_move = len(self.games.records[-1].moves)
            prompt = _("Now play a wrong card on purpose: another colour, another shape and another number.")
            return self._say("foul", heard, prompt)
        if len(self._names) == 1:
            prompt = _("Play any card on a pile.")
        else:
            name = self._names[player] or _("Player {number}", number=player + 1)
            prompt = _("{player}, play any card on a pile.", player=name)
        self._say("turns", heard, prompt)

    @property
    def _told_apart(self) -> bool:
        return len(self._seats) == 1 or len(set(filter(None, self._seats))) == len(self._seats)

    def _hear(self, events: list[Event]) -> None:
        for event in events:
            awaited = self.progress.step == "foul" and not (self._failure or self._foul_called)
            if awaited and isinstance(event, Play | Reset) and event.move >= self._first_foul_move and event.card:
                self._judge_try(event, capitalised(event.card.words()))

    def _judge_try(self, event: Play | Reset, card: str) -> None:
        verdict = event.verdict if isinstance(event, Play) else "unverified"
        if verdict == "illegal":
            self._foul_called = True
            heard = _("Oops! {card}.", card=card) if self._gentle else _("Foul! {card}.", card=card)
            self._say("foul", heard, "", sound="oops" if self._gentle else "whistle")
        elif verdict == "legal":
            self._say("foul", card, _("That card matches. Try one with nothing in common."))
        elif (misses := self._misses + 1) < _FOUL_TRIES:
            self._misses = misses
            self._say("foul", card, _("I was not sure of that one. Play another wrong card."))
        else:
            self._fail(_UNSURE)

    def _watch(self, frame: Frame) -> None:
        view = self._step.view
        self.progress = replace(self.progress, quads=tuple(view.quads))
        obstacles = self._step.obstacles(view)
        self._obstructed_since = min(self._obstructed_since, frame.t) if obstacles else math.inf
        if not self._failure:
            if self._misread:
                self._fail(_MISREAD)
            elif frame.t - self._obstructed_since > _OBSTACLE_S:
                page = LEARNING_PAGE if obstacles[0].code == "unfamiliar-deck" else LIGHT_PAGE
                self._fail(Readiness(False, obstacles[0].message, page))
            elif frame.t - self._waiting_since > _PATIENCE_S:
                self._fail(_NO_PILES if self.progress.step == "piles" else _NO_PLAY)
        if self._checks_left and frame.t >= self._check_at:
            self._look_again(check(frame.bgr, view.quads))
        if self._foul_called and not (self._checks_left or obstacles or self.progress.verdict):
            self._conclude()

    def _fail(self, failure: Readiness) -> None:
        """The verdict waits for a second look, since the light may be the cause."""
        self._failure, self._checks_left, self._check_at = failure, _CHECKS, self._t

    def _look_again(self, seen: Readiness) -> None:
        self._checks_left, self._check_at = 0 if seen.ready else self._checks_left - 1, self._t + _CHECK_GAP_S
        if self._checks_left:
            return
        if seen not in (READY, COVERED) and (seen.link == LIGHT_PAGE or self._failure in (None, _NO_PILES)):
            self._finish(seen)
        elif self._failure:
            self._finish(self._failure)

    def _conclude(self) -> None:
        if not self._told_apart:
            return self._finish(_SAME_SEAT)
        if len(self._names) > 1 and all(self._names):
            self.seated_names = [self._names[self._seats.index(seat)] for seat in clockwise(filter(None, self._seats))]
        self._finish(READY)

    def _finish(self, verdict: Readiness) -> None:
        words = _("Your table is ready.") if verdict.ready else joined([_("Not ready yet."), verdict.advice])
        said = (*self.progress.said, Said("" if verdict.ready else "warning", words))
        self.progress = replace(self.progress, step="done", prompt="", said=said, verdict=verdict)

    def _say(self, step: Literal["turns", "foul"], heard: str, prompt: str, sound: str = "") -> None:
        said = (*self.progress.said, Said(sound, heard), *([Said("", prompt)] if prompt else []))
        self._waiting_since = self._t
        self.progress = replace(self.progress, step=step, heard=heard, prompt=prompt, said=said)
