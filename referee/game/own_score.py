"""How the calls that were made at the time compare with a game whose truth has since become known."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass

from referee.game.state import State
from referee.game.statements import Reviewed
from referee.messages import _, listed, ngettext


@dataclass(frozen=True)
class OwnScore:
    """Of the `cards` that are now known, so many were `read` rightly. Of the `fouls`, so many were `called`.

    `accused` are fouls that were called and were none, or were another player's.
    """

    games: int = 0
    cards: int = 0
    read: int = 0
    fouls: int = 0
    called: int = 0
    accused: int = 0

    def words(self) -> str:
        """`56 of 58 cards, 3 of 4 fouls and nobody wrongly accused`"""
        accused = ngettext("{n} wrong accusation", "{n} wrong accusations", self.accused)
        return listed([
            ngettext("{right} of {n} card", "{right} of {n} cards", self.cards, right=self.read),
            ngettext("{right} of {n} foul", "{right} of {n} fouls", self.fouls, right=self.called),
            accused if self.accused else _("nobody wrongly accused"),
        ])  # fmt: skip


def has_truth(state: State) -> bool:
    return state.checked or state.record.latest(Reviewed) is not None


def own_score(state: State) -> OwnScore | None:
    """None unless the piles were checked, or somebody has been through every card."""
    called = {call["move"]: call for call in state.record.calls if call["event"] in ("play", "reset")}
    if not (has_truth(state) and called):
        return None
    named = [(asdict(laid.card), called.get(laid.move, {})) for laid in state.cards if laid.event and laid.card]
    fouls = {laid.move: laid for laid in state.fouls}
    undecided = {laid.move for laid in state.doubts}
    accused = {
        move: call for move, call in called.items() if call.get("verdict") == "illegal" and move not in undecided
    }

    def was_right(move: int) -> bool:
        return move in fouls and (accused[move]["seat"] in (None, fouls[move].seat) or not fouls[move].seat)

    right = sum(map(was_right, accused))
    read = sum(call.get("card") == card for card, call in named)
    return OwnScore(1, len(named), read, len(fouls), right, len(accused) - right)


def total(scores: Iterable[OwnScore | None]) -> OwnScore:
    return OwnScore(*map(sum, zip(*(astuple(score) for score in scores if score), strict=True)))
