"""The wording of calls, shared by the terminal, the pages and the report."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from referee.game.cards import Card
from referee.game.events import DOUBTS, Alert, End, Event, Play, PutBack, Reset, Ruling, Stall, Start, Takeback
from referee.game.span import CutOff
from referee.messages import _, joined, listed, pgettext, seat_name

Names = Mapping[str, str]
"""The player in each seat, where that is known."""
Kind = Literal["start", "legal", "foul", "race", "doubt", "takeback", "stall", "reset", "end", "warning"]

FEATURE_NAMES = {
    "color": pgettext("feature", "colour"),
    "shape": pgettext("feature", "shape"),
    "count": pgettext("feature", "count"),
}
_SAME: dict[tuple[str, ...], str] = {
    ("color",): _("Same colour."),
    ("shape",): _("Same shape."),
    ("count",): _("Same count."),
    ("color", "shape"): _("Same colour and shape."),
    ("color", "count"): _("Same colour and count."),
    ("shape", "count"): _("Same shape and count."),
    ("color", "shape", "count"): _("Same colour, shape and count."),
}
_AFTER_A_STALL = {
    "draw-pile": _("If nobody can play, each puts the top card of their draw pile on a pile."),
    "hand": _("If nobody can play, each puts a card from their hand on a pile."),
    "tie": _("If nobody can play, it is a tie: each has one card left."),
}


class Call(NamedTuple):
    """An event in words: a `title` of a word or two, `what` happened, and `why` it was so ruled (may be empty)."""

    kind: Kind
    title: str
    what: str
    why: str = ""

    def __str__(self) -> str:
        title = self.title if self.title.endswith("?") else _("{title}:", title=self.title)
        return joined([title, self.what, self.why])


def clock(t: float, decimals: int = 1) -> str:
    """As a video player shows it: `0:42.3`, or `1:02:03.0`."""
    minutes, seconds = divmod(round(max(t, 0.0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{seconds:0{3 + decimals if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def card_words(card: Card | None) -> str:
    return card.words() if card else _("an unread card")


def player(seat: str | None, names: Names | None = None) -> str:
    """The player's name, or their seat: `Bottom`."""
    return (names or {}).get(seat) or seat_name(seat) if seat else _("Someone")


def pile_name(pile: int) -> str:
    return _("pile {number}", number=pile + 1)


def call(event: Event, names: Names | None = None) -> Call:
    match event:
        case Start():
            tops = listed([card_words(pile.card) for pile in event.piles])
            return Call("start", pgettext("call", "Start"), _("The piles show {cards}.", cards=tops))
        case Play():
            return _question(event) if event.check else _play(event, _played(event, names))
        case Ruling(outcome="legal"):
            return Call("legal", _("Legal"), _played(event, names), _("Lifting the card showed that it matches."))
        case Ruling():
            return Call("foul", _("Foul"), _played(event, names), _("Lifting the card showed that it does not match."))
        case Takeback():
            who, card, pile = player(event.seat, names), card_words(event.card), event.pile + 1
            what = _("{player} took {card} back from pile {pile}.", player=who, card=card, pile=pile)
            return Call("takeback", _("Taken back"), what)
        case PutBack():
            what = _("Back on pile {pile}: {card}.", pile=event.pile + 1, card=card_words(event.card))
            return Call("takeback", _("Put back"), what, _("It counts once."))
        case Reset():
            who, card, pile = player(event.seat, names), card_words(event.card), event.pile + 1
            what = _("{player} restarted pile {pile} with {card}.", player=who, pile=pile, card=card)
            return Call("reset", pgettext("call", "Reset"), what, _("It need not match."))
        case Stall():
            return Call("stall", _("Stuck?"), _("Nobody has played for a while."), _AFTER_A_STALL[event.next])
        case CutOff():
            return Call("end", _("Unfinished"), _("The game was still going at {time}.", time=clock(event.t)))
        case End():
            return _end(event, names)
        case Alert():
            return Call("warning", _("Warning"), event.message)
    raise TypeError(f"No words for {event!r}")


def result(end: End, names: Names | None = None) -> str:
    """As a headline, with no full stop: `Ann wins`."""
    if end.result == "win":
        who = player(end.winner, names)
        return _("{player} wins", player=who) if end.certain else _("{player} seems to have won", player=who)
    if end.result == "tie":
        return _("It is a tie") if end.certain else _("It seems to be a tie")
    return _("This game does not count") if end.by_players else _("Play stopped before anyone was seen to go out")


def _end(end: End, names: Names | None) -> Call:
    why = "" if end.certain else _("This is not certain: some cards may have gone unseen. Count what is left.")
    title = _("Unfinished") if end.result == "unfinished" else _("Game over")
    return Call("end", title, joined([result(end, names), "."], ""), why)


def _played(event: Play | Ruling, names: Names | None) -> str:
    who, card, beneath = player(event.seat, names), card_words(event.card), card_words(event.on)
    return _("{player} played {card} on {beneath}.", player=who, card=card, beneath=beneath)


def _question(play: Play) -> Call:
    """It names nobody."""
    what = _("Look under {card} on pile {pile}.", card=card_words(play.card), pile=play.pile + 1)
    if play.doubt == "maybe-reset":
        return Call("doubt", _("Check?"), what, _("If it does not match, it is a foul unless you were stuck."))
    return Call("doubt", _("Check?"), what, _("It may not match the card beneath."))


def _play(play: Play, what: str) -> Call:
    named = bool(play.card and play.on)
    shared = play.card.shared(play.on) if play.card and play.on else ()
    if play.forgiven:
        return Call("legal", _("Legal"), what, _("By the house rule, these two colours count as one."))
    if play.verdict == "legal":
        otherwise = _("The players let it stand.") if named else _("Every likely reading matches.")
        return Call("legal", _("Legal"), what, _SAME.get(shared, otherwise))
    if play.verdict == "unverified":
        doubt = DOUBTS.get(play.doubt or "", _("it was not seen well enough"))
        return Call("doubt", _("Unverified"), what, _("No call: {reason}.", reason=doubt))
    if play.reason == "wrong-pile":
        return Call("foul", _("Foul"), what, _("That pile lies between the other two players."))
    if play.late is not None:
        why = _("It matched the card below, which was covered {late:.2f} s earlier.", late=play.late)
        return Call("race", _("Too late"), what, why)
    if shared:
        return Call("foul", _("Foul"), what, _("The players called it a foul."))
    return Call(
        "foul", _("Foul"), what, _("Colour, shape and count all differ.") if named else _("The cards do not match.")
    )
