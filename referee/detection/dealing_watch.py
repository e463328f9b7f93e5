"""Frames in, stacks out: reads the piles as they are dealt out again after a game."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from referee.detection import templates
from referee.detection.stack_watch import StackWatch, lies_free
from referee.game.alignment import PilesRefused, check
from referee.game.cards import Card
from referee.game.dealing import Dealing
from referee.game.moves import Quad
from referee.game.state import State
from referee.video.stabiliser import as_quad
from referee.vision import crops, finder
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.symbols import Look, describe

_FRAME_S = 1 / 20
"""Frames that come sooner than this after the last are skipped."""
_SEARCH_S, _IDLE_SEARCH_S = 0.12, 1.0
_EMPTY_S = 1.5
"""A place that shows no card for so long is no longer watched, until one is found there again."""
_UNPROVEN_S = 0.7
"""The same for a place where none has come to rest yet."""
_MOST_PLACES = 64
_DONE_S, _GIVEN_UP_S = 4.0, 15.0
"""How long after the last card the dealing is over: if every pile is through, and else."""


@dataclass(frozen=True)
class Place:
    """A stack as it grows: where its top card lies, how many were read there, and the latest if it has a name."""

    quad: Quad
    cards: int
    top: Card | None


@dataclass(frozen=True)
class Progress:
    """`prompt` asks for a card to be shown again. It goes when that is done, or when the next card comes."""

    places: tuple[Place, ...]
    prompt: str | None

    @property
    def cards(self) -> int:
        return sum(place.cards for place in self.places)


class DealingWatch:
    """Give it the reader that saw the game, so that the names can be compared."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._stacks: list[StackWatch] = []
        self._t = self._searched_t = -math.inf
        self._overview: np.ndarray | None = None
        self._whole: tuple[float, bool] = -math.inf, False

    def feed(self, t: float, bgr: np.ndarray) -> None:
        if t - self._t < _FRAME_S:
            return
        watched, self._t = self._watched(), t
        self._stacks = [stack for stack in self._stacks if len(stack) or stack in watched]
        for stack in watched:
            stack.update(t, bgr, [other for other in watched if other is not stack and len(other)])
        if self._is_worth_searching(t, bgr):
            for look in self._new_places(bgr, watched):
                self._watch(t, look, bgr, watched)

    def read(self) -> Dealing:
        return Dealing(tuple(stack.read() for stack in self._stacks if len(stack)))

    def progress(self) -> Progress:
        """A card that lies alone is left out, since it may be anything: a pile that has yet to be picked up, too."""
        stacks = [stack for stack in self._stacks if len(stack) > 1]
        places = tuple(Place(as_quad(stack.quad), len(stack), stack.top.card) for stack in stacks)
        return Progress(places, next(filter(None, (stack.prompt(self._t) for stack in stacks)), None))

    def is_over(self, game: State) -> bool:
        """No card has come for a while. The while is short once all of that game's piles have been through."""
        last_t = max((stack.changed_t for stack in self._stacks), default=self._t)
        if self._t - last_t < _DONE_S or all(len(stack) < 2 for stack in self._stacks):
            return False
        if self._whole[0] != last_t:
            self._whole = last_t, False
            with suppress(PilesRefused):
                self._whole = last_t, check(game, self.read()).whole
        return self._whole[1] or (self._t - last_t > _GIVEN_UP_S and max(map(len, self._stacks)) > 3)

    def _watched(self) -> list[StackWatch]:
        return [
            stack for stack in self._stacks if self._t - stack.card_seen_t < (_EMPTY_S if len(stack) else _UNPROVEN_S)
        ]

    def _is_worth_searching(self, t: float, bgr: np.ndarray) -> bool:
        growing = sum(t - stack.changed_t < _EMPTY_S for stack in self._stacks if len(stack) > 1)
        if t - self._searched_t < _SEARCH_S * (1 + (growing > 1) * 2):
            return False
        overview = templates.overview(bgr)
        unchanged = self._overview is not None and templates.change(overview, self._overview) < 0.1
        if unchanged and t - self._searched_t < _IDLE_SEARCH_S:
            return False
        self._searched_t, self._overview = t, overview
        return True

    def _new_places(self, bgr: np.ndarray, watched: list[StackWatch]) -> Iterable[Look]:
        """Once a stack has grown, the size of a card is known, and one scale is enough to search at."""
        tallest = max(watched, key=len, default=None)
        card_px = tallest.card_px if tallest and len(tallest) > 2 else None
        side = round(max(bgr.shape) * crops.FINDER_CARD_PX / card_px) if card_px else None
        guesses = finder.anywhere(bgr, side or 520, side or 120)
        fresh = [g for g in guesses if g.score > 0.3 and all(s.distance(g.quad) == math.inf for s in watched)]
        for guess in fresh[:4]:
            card = inspect(bgr, guess.quad)
            whole = (card.quad > 0).all() and (card.quad < bgr.shape[1::-1]).all()
            fits = whole and (not card_px or 0.6 < card.card_px / card_px < 1.6)
            apart = all(stack.distance(card.quad) == math.inf for stack in watched)
            if card.is_card > 0.9 and fits and apart and (look := describe(bgr, card)) and lies_free(look):
                yield look

    def _watch(self, t: float, look: Look, bgr: np.ndarray, watched: list[StackWatch]) -> None:
        """A stack that was hidden goes on where it was, and one that was moved goes on where its top is found."""
        resting = [stack for stack in self._stacks if stack not in watched]
        moved = [stack for stack in resting if len(stack) > 2 and stack.has_on_top(look)]
        if stack := max(moved or [s for s in resting if s.distance(look.quad) < math.inf], key=len, default=None):
            stack.move_to(t, look)
        elif len(watched) < _MOST_PLACES:
            self._stacks.append(stack := StackWatch(self._reader, t, look, bgr))
        if stack is not None and stack not in watched:
            watched.append(stack)


def read_dealing(frames: Iterable[tuple[float, np.ndarray]], reader: Reader) -> Dealing:
    """The whole of a video, such as `VideoFile.reduced` gives it."""
    watch = DealingWatch(reader)
    for t, bgr in frames:
        watch.feed(t, bgr)
    return watch.read()
