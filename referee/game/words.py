"""The one place where a call is put into words, for the terminal, the pages and the report."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from referee.game.cards import Card
from referee.game.events import DOUBTS, Alert, End, Event, Play, PutBack, Reset, Ruling, Stall, Start, Takeback
from referee.game.facts import Fact, Facts
from referee.game.span import CutOff
from referee.game.state import Laid, State
from referee.messages import _, capitalised, joined, listed, pgettext, seat_name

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
_SAID_WHERE = {"table": _("at the table"), "review": _("in the review"), "club": _("under Club")}
_UNSEEN = {
    "inferred": _("It was not seen landing: the rest of the game shows that it was played."),
    "dealt": _("It was not seen landing: it was in the pile when that was dealt out again."),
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


def call(event: Event | Laid, names: Names | None = None) -> Call:
    """Give the card rather than its event where there is one, since the card knows who gave its verdict."""
    match event:
        case Laid(event=None):
            what = _("Pile {pile} began with {card}.", pile=event.pile + 1, card=card_words(event.card))
            return Call("start", pgettext("call", "Start"), what)
        case Laid(event=Play() | Reset() as own):
            return _as_ruled(call(own, names), event.facts)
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


def grounds(laid: Laid) -> list[str]:
    """A sentence on each thing about a card that the referee did not simply see. Its verdict is left to `call`."""
    facts = laid.facts
    if facts.landing.source == "said":
        return [_("This card was added {where}.", where=said_where(facts.landing))]
    if facts.landing.source != "seen":
        return list(dict.fromkeys([_UNSEEN[facts.landing.source], *filter(None, [facts.landing.how])]))
    notes = [fact.how for fact in (facts.card, facts.seat, facts.link, facts.verdict) if fact.how]
    if facts.card.source == "said":
        notes.append(_("The card was named {where}.", where=said_where(facts.card)))
    if facts.seat.source == "said":
        notes.append(_("Its player was named {where}.", where=said_where(facts.seat)))
    if facts.link.source == "said" and laid.on.card:
        notes.append(_("The card beneath it was named {where}.", where=said_where(facts.link)))
    if "dealt" in (facts.card.source, facts.link.source) and not notes:
        notes.append(_("The piles showed this when they were dealt out again."))
    return list(dict.fromkeys(notes))


def said_where(fact: Fact) -> str:
    """`in the review`. The referee knows where a thing was said, and not by how many."""
    return _SAID_WHERE[fact.by or "table"]


def outcome(state: State, names: Names | None = None) -> Call:
    """A game's result, with whose word it is. `names` default to the game's own."""
    if not state.end:
        return Call("end", _("Unfinished"), _("The game was not finished."))
    said = call(state.end, state.named if names is None else names)
    if state.result_fact.source == "said":
        return said._replace(why=_("This result was given {where}.", where=said_where(state.result_fact)))
    return said._replace(why=said.why or state.result_fact.how)


def result(end: End, names: Names | None = None) -> str:
    """As a headline, with no full stop: `Ann wins`."""
    if end.result == "win":
        who = player(end.winner, names)
        return _("{player} wins", player=who) if end.certain else _("{player} seems to have won", player=who)
    if end.result == "tie":
        return _("It is a tie") if end.certain else _("It seems to be a tie")
    return _("This game does not count") if end.by_players else _("Play stopped before anyone was seen to go out")


def _end(end: End, names: Names | None) -> Call:
    why = "" if end.certain else _("This is not certain, since the count may be off. Count what is left.")
    title = _("Unfinished") if end.result == "unfinished" else _("Game over")
    return Call("end", title, joined([result(end, names), "."], ""), why)


def _as_ruled(own: Call, facts: Facts) -> Call:
    if facts.verdict.source != "said":
        return own
    where = said_where(facts.verdict)
    if own.kind in ("foul", "race"):
        return own._replace(why=_("It was ruled a foul {where}.", where=where))
    if own.kind == "reset":
        return own._replace(why=_("It was ruled a reset {where}.", where=where))
    return own._replace(why=_("It was ruled legal {where}.", where=where))


def _played(event: Play | Ruling, names: Names | None) -> str:
    who, card, beneath = player(event.seat, names), card_words(event.card), card_words(event.on)
    return _("{player} played {card} on {beneath}.", player=who, card=card, beneath=beneath)


def offence(foul: Play) -> str:
    """What was wrong, without the name, as it is said at the table: `Three red stars on two green moons.`"""
    if foul.reason == "two-cards":
        return _("Two cards at once.")
    if foul.late is not None:
        return _("Beaten by {late:.2f} seconds.", late=foul.late)
    card = card_words(foul.card)
    if foul.reason == "wrong-pile":
        return capitalised(_("{card} on the other players' pile.", card=card))
    return capitalised(_("{card} on {beneath}.", card=card, beneath=card_words(foul.on)))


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
        otherwise = _("It was let stand.") if named else _("Every likely reading matches.")
        return Call("legal", _("Legal"), what, _SAME.get(shared, otherwise))
    if play.verdict == "unverified":
        doubt = DOUBTS.get(play.doubt or "", _("it was not seen well enough"))
        return Call("doubt", _("Unverified"), what, _("No call: {reason}.", reason=doubt))
    foul = _foul(play, what)
    return foul if play.seat else foul._replace(why=joined([foul.why, _("It is not certain whose card it was.")]))


def _foul(play: Play, what: str) -> Call:
    if play.reason == "two-cards":
        return Call("foul", _("Foul"), what, _("Two cards were laid at once."))
    if play.reason == "wrong-pile":
        return Call("foul", _("Foul"), what, _("That pile lies between the other two players."))
    if play.late is not None:
        why = _("It matched the card below, which was covered {late:.2f} s earlier.", late=play.late)
        return Call("race", _("Too late"), what, why)
    if not (play.card and play.on):
        return Call("foul", _("Foul"), what, _("The cards do not match."))
    why = _("It was ruled a foul.") if play.card.shared(play.on) else _("Colour, shape and count all differ.")
    return Call("foul", _("Foul"), what, why)
