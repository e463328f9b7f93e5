"""Checking the piles at the table: after a game the players deal them out again, and the referee reads along."""

import math
from typing import Literal

from referee.books import NeedsConfirmation
from referee.detection.dealing_watch import DealingWatch, Progress
from referee.errors import RefereeError
from referee.game import alignment
from referee.game.dealing import Dealing
from referee.game.moves import Opening
from referee.game.statements import DealtOut
from referee.live.bookkeeper import Bookkeeper
from referee.live.game import Game
from referee.messages import _
from referee.video.frame import Frame
from referee.vision.reader import Reader

HOW = _("Deal each pile out face up, one card at a time, onto a place of its own.")
_PATIENCE_S = 45.0
"""With no new card for this long it ends by itself, since no game can begin meanwhile."""
_LYING_ABOUT_S = 15.0


class PileCheck:
    """The frame loop lets it `see` until it has `read` the dealing. The bookkeeper then has it `conclude`.

    `message` is why it was refused, or what it asks before it changes a result.
    """

    def __init__(self, game: Game) -> None:
        self.game, self._state = game, game.state
        self.stage: Literal["dealing", "read", "asking", "refused", "done"] = "dealing"
        self.expected = sum(map(len, self._state.piles))
        self.progress, self.message = Progress((), None), ""
        self.enough = False
        """The players say that they have finished."""
        self._seen_at = -math.inf
        self._watch: DealingWatch | None = None
        self._dealing, self._grew_at = Dealing(), 0.0

    def see(self, frame: Frame, reader: Reader) -> None:
        if self._watch is None:
            self._watch, self._grew_at = DealingWatch(reader), frame.t
        self._seen_at = frame.t
        self._watch.feed(frame.t, frame.bgr)
        before, self.progress = self.progress, self._watch.progress()
        self._grew_at = frame.t if self.progress.cards > before.cards else self._grew_at
        if self.enough or frame.t - self._grew_at > _PATIENCE_S or self._watch.is_over(self._state):
            self.stop()

    def left_behind(self, opening: Opening) -> bool:
        """Whether what looks like a new game is the stacks that the piles were dealt onto."""
        return not opening.fresh and opening.t - self._seen_at < _LYING_ABOUT_S

    def stop(self) -> None:
        self._dealing, self.stage = self._watch.read() if self._watch else Dealing(), "read"

    def conclude(self, books: Bookkeeper, confirmed: bool = False) -> None:
        """Waits for the disk. Call it without the table's lock."""
        try:
            alignment.check(self.game.state, self._dealing)
            books.say(self.game, lambda state: DealtOut(state.record.last_t, self._dealing), confirmed)
        except RefereeError as error:
            self.stage, self.message = "asking" if isinstance(error, NeedsConfirmation) else "refused", str(error)
        else:
            self.stage = "done"
