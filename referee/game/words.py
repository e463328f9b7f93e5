"""The wording of calls, shared by the terminal, the pages and the report."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from referee.game.cards import Card
from referee.game.events import DOUBTS, Alert, End, Event, Play, PutBack, Reset, Ruling, Stall, Start, Takeback
from referee.game.span import CutOff

Names = Mapping[str, str]
"""The player in each seat, where that is known."""
Kind = Literal["start", "legal", "foul", "race", "doubt", "takeback", "stall", "reset", "end", "warning"]

FEATURE_NAMES = {"color": "colour", "shape": "shape", "count": "count"}
_AFTER_A_STALL = {
    "draw-pile": "If nobody can play, each puts the top card of their draw pile on a pile.",
    "hand": "If nobody can play, each puts a card from their hand on a pile.",
    "tie": "If nobody can play, it is a tie: each has one card left.",
}


class Call(NamedTuple):
    """An event in words: a `title` of a word or two, `what` happened, and `why` it was so ruled (may be empty)."""

    kind: Kind
    title: str
    what: str
    why: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.title + ("" if self.title.endswith("?") else ":"), self.what, self.why)))


def clock(t: float, decimals: int = 1) -> str:
    """As a video player shows it: `0:42.3`, or `1:02:03.0`."""
    minutes, seconds = divmod(round(max(t, 0.0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{seconds:0{3 + decimals if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def card_words(card: Card | None) -> str:
    return card.words() if card else "an unread card"


def player(seat: str | None, names: Names | None = None) -> str:
    """The player's name, or their seat: `Bottom`."""
    return (names or {}).get(seat) or seat.capitalize() if seat else "Someone"


def pile_name(pile: int) -> str:
    return f"pile {pile + 1}"


def listed(words: Sequence[str]) -> str:
    """`colour, shape and count`."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def call(event: Event, names: Names | None = None) -> Call:
    match event:
        case Start():
            tops = listed([card_words(pile.card) for pile in event.piles])
            return Call("start", "Start", f"The piles show {tops}.")
        case Play():
            return _play(event, player(event.seat, names))
        case Takeback():
            what = f"{player(event.seat, names)} took {card_words(event.card)} back from {pile_name(event.pile)}."
            return Call("takeback", "Taken back", what)
        case Ruling():
            return _ruling(event, player(event.seat, names))
        case PutBack():
            what = f"{card_words(event.card).capitalize()} went back on {pile_name(event.pile)}."
            return Call("takeback", "Put back", what, "It counts once.")
        case Reset():
            what = f"{player(event.seat, names)} restarted {pile_name(event.pile)} with {card_words(event.card)}."
            return Call("reset", "Reset", what, "It need not match.")
        case Stall():
            return Call("stall", "Stuck?", "Nobody has played for a while.", _AFTER_A_STALL[event.next])
        case CutOff():
            return Call("end", "Unfinished", f"The game was still going at {clock(event.t)}.")
        case End():
            return _end(event, names)
        case Alert():
            return Call("warning", "Warning", event.message)
    raise TypeError(f"No words for {event!r}")


def _play(play: Play, who: str) -> Call:
    what = f"{who} played {card_words(play.card)} on {card_words(play.on)}."
    if play.check:
        return _question(play)
    if play.forgiven:
        return Call("legal", "Legal", what, "By the house rule, these two colours count as one.")
    if play.verdict == "legal":
        shared = listed([FEATURE_NAMES[feature] for feature in _shared(play)])
        overruled = play.card and play.on and not play.card.matches(play.on)
        otherwise = "The players let it stand." if overruled else "Every likely reading matches."
        return Call("legal", "Legal", what, f"Same {shared}." if shared else otherwise)
    if play.verdict == "unverified":
        doubt = DOUBTS.get(play.doubt or "", "it was not seen well enough")
        return Call("doubt", "Unverified", what, f"No call: {doubt}.")
    if play.reason == "wrong-pile":
        return Call("foul", "Foul", what, "That pile lies between the other two players.")
    if play.late is not None:
        return Call(
            "race", "Too late", what, f"It matched the card below, which was covered {play.late:.2f} s earlier."
        )
    differ = play.card and play.on and not _shared(play)
    return Call("foul", "Foul", what, "Colour, shape and count all differ." if differ else "The cards do not match.")


def _question(play: Play) -> Call:
    """It names nobody."""
    what = f"Look under {card_words(play.card)} on {pile_name(play.pile)}."
    if play.doubt == "maybe-reset":
        return Call("doubt", "Check?", what, "If it does not match, it is a foul unless you were stuck.")
    return Call("doubt", "Check?", what, "It may not match the card beneath.")


def _ruling(ruling: Ruling, who: str) -> Call:
    what = f"{who} played {card_words(ruling.card)} on {card_words(ruling.on)}."
    if ruling.outcome == "legal":
        return Call("legal", "Legal", what, "Lifting the card showed that it matches.")
    return Call("foul", "Foul", what, "Lifting the card showed that it does not match.")


def _shared(play: Play) -> tuple[str, ...]:
    return play.card.shared(play.on) if play.card and play.on else ()


def _end(end: End, names: Names | None) -> Call:
    caveat = "" if end.certain else "This is not certain: some cards may have gone unseen. Count what is left."
    if end.result == "win":
        return Call(
            "end", "Game over", f"{player(end.winner, names)} {'wins' if end.certain else 'seems to have won'}.", caveat
        )
    if end.result == "tie":
        return Call("end", "Game over", "It is a tie." if end.certain else "It seems to be a tie.", caveat)
    return Call("end", "Unfinished", "Play stopped before anyone was seen to go out.", caveat)
