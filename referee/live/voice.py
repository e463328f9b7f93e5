"""The words that the table hears. While cards are being played, each takes under a second and a half to say."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.books import Fixture
from referee.game import words
from referee.game.events import Play
from referee.game.state import Laid, State
from referee.game.statements import (
    AddCard,
    CardsLeft,
    DealtOut,
    Edit,
    Redo,
    SetResult,
    SetUp,
    Statement,
    Strike,
    Stuck,
    Undo,
)
from referee.messages import _, capitalised, joined, listed, ngettext, pgettext

Sound = Literal[
    "whistle", "foul", "race", "oops", "question", "stall", "start", "end", "warning", "done", "countdown", ""
]


class Announcement(NamedTuple):
    """The page plays these in turn. An `urgent` one drops those that wait, and cuts off any but an `instruction`."""

    sound: Sound
    speech: str = ""
    urgent: bool = False
    instruction: bool = False


AFTER_A_STALL = {
    "draw-pile": _("Everyone flips a card from their draw pile."),
    "hand": _("Everyone plays any card from their hand."),
    "tie": _("With one card each, it is a tie."),
}
WARNINGS = {
    "camera-lost": _("Camera lost."),
    "camera-back": _("Camera is back."),
    "camera-moved": _("Camera moved."),
    "picture-stalled": _("Picture frozen."),
    "no-colour": _("No colour."),
    "colour-back": _("Colour is back."),
    "poor-view": _("Poor view."),
    "unfamiliar-deck": _("Unknown cards."),
    "light-changed": _("Light changed."),
    "out-of-focus": _("Out of focus."),
    "pile-out-of-sight": _("A pile is hidden."),
    "flicker": _("The light flickers."),
    "glare": _("Too much glare."),
    "shadow": _("Too much shadow."),
    "recording-stopped": _("Not recording."),
    "scores-not-saved": _("Not saved."),
}
"""By their codes. The page has the whole message, and any other warning is only a sound."""
STUCK, WAIT, PAUSED, PLAY_ON = _("Stuck?"), _("One moment!"), _("Paused."), _("Play on.")
_LONGEST_CALLED_NAME = 9
"""In letters. A longer one would keep the players waiting for the rest of the call."""


def sentence(headline: str) -> str:
    return joined([headline, "."], "")


def short_name(state: State, seat: str | None) -> str | None:
    """A first name that is quick to say and is nobody else's, or the seat of a player who has no name."""
    if not seat:
        return None
    firsts = {each: name.split()[0] for each, name in state.named.items()}
    if seat not in firsts:
        return None if "-" in seat else words.player(seat)
    name = firsts[seat] if list(firsts.values()).count(firsts[seat]) == 1 else state.named[seat]
    return name if len(name) <= _LONGEST_CALLED_NAME and not any(map(str.isdigit, name)) else None


def halt(who: str | None, gentle: bool) -> str:
    """`Stop, Ann`"""
    if gentle:
        return _("Wait, {player}", player=who) if who else pgettext("call", "Wait")
    return _("Stop, {player}", player=who) if who else pgettext("call", "Stop")


def accusation(foul: Play, who: str | None, gentle: bool) -> str:
    """`Foul, Ann`"""
    if foul.late is not None:
        return _("Too late, {player}", player=who) if who else _("Too late")
    if gentle:
        return _("Oops, {player}", player=who) if who else _("Oops")
    return _("Foul, {player}", player=who) if who else _("Foul")


def explanation(foul: Play, state: State, gentle: bool) -> str:
    """`Ann played three red stars on two green moons.`"""
    if foul.reason != "no-match" or foul.late is not None:
        who = foul.seat and words.player(foul.seat, state.named)
        return joined([sentence(accusation(foul, who, gentle)), words.offence(foul)])
    what = words.call(foul, state.named).what
    return joined([what, _("They do not match.")]) if gentle else what


def lifting(state: State, pile: int, cards: int, gentle: bool) -> str:
    """The pile is told by its top card, since left and right depend on where one sits."""
    top = state.piles[pile][-1].card
    if not top:
        return ngettext(
            "Take {n} card back from the pile that is marked on the screen.",
            "Take {n} cards back from the pile that is marked on the screen.",
            cards,
        )
    if cards > 1:
        return _("Take back {n} cards, starting with {card}.", n=cards, card=top.words())
    if gentle:
        return _("Take back {card}, and try another card.", card=top.words())
    return _("Take back {card}.", card=top.words())


def penalty(foul: Play, state: State) -> str:
    cards = state.rules.penalty_cards
    if foul.seat not in state.seats:
        return ngettext("Take {n} card from the next player.", "Take {n} cards from the next player.", cards)
    giver = words.player(state.seats[(state.seats.index(foul.seat) + 1) % state.players], state.named)
    return ngettext("Take {n} card from {player}.", "Take {n} cards from {player}.", cards, player=giver)


def look_under(asked: Laid) -> str:
    """It names nobody."""
    return _("Look under {card}, please", card=words.card_words(asked.card))


def who_won(state: State) -> str:
    assert state.end
    return joined([None if state.end.result == "unfinished" else words.outcome(state).what, _("Who won?")])


def running_score(state: State, wins: Sequence[int]) -> str:
    """`Tonight, Ann leads 2 to 1.`"""
    players = [words.player(seat, state.named) for seat in state.seats]
    ranked = sorted(zip(wins, players, strict=True), key=lambda pair: -pair[0])
    (most, leader), (next_most, _second) = ranked[:2]
    if len(ranked) > 2:
        return _("Tonight: {scores}.", scores=listed(joined([name, str(won)]) for won, name in ranked))
    if most == next_most:
        return _("Tonight, it is {wins} all.", wins=most)
    return _("Tonight, {player} leads {wins} to {losses}.", player=leader, wins=most, losses=next_most)


def what_passed(fouls: Sequence[Laid], doubts: int, state: State, gentle: bool) -> str:
    """The fouls that stayed in the piles, and the plays that may have been some."""
    if len(fouls) == 1 and fouls[0].play:
        told = joined([_("One card did not fit.") if gentle else _("One foul passed."), _only(fouls[0].play, state)])
    elif gentle:
        told = ngettext("{n} card did not fit.", "{n} cards did not fit.", len(fouls))
    else:
        told = ngettext("{n} foul passed.", "{n} fouls passed.", len(fouls))
    unsure = _("I am not sure of one play.") if doubts == 1 else _("I am not sure of {n} plays.", n=doubts)
    return joined([told if fouls else None, unsure if doubts else None])


def _only(foul: Play, state: State) -> str:
    return words.call(foul, state.named).what if foul.reason == "no-match" else words.offence(foul)


def deal(names: Sequence[str], cards: Sequence[int]) -> str:
    """`36 cards for Ann and 24 cards for Bo`"""
    shares = (_("{n} cards for {player}", n=n, player=name) for name, n in zip(names, cards, strict=True))
    return capitalised(listed(shares))


def next_match(fixture: Fixture) -> str:
    return _("{match}. {seating}", match=fixture.title, seating=fixture.seating)


def match_waits(fixture: Fixture) -> str:
    return _(
        "These games are friendlies, because the players given are not those of the open match: {match}. {seating}",
        match=fixture.title,
        seating=fixture.seating,
    )


def acknowledge(said: Statement, state: State) -> str:
    """In full, for the terminal and for programs. The table hears only a tick."""
    match said:
        case Edit():
            verdicts = {
                "legal": _("Overruled. The card is good."),
                "illegal": _("Overruled. It is a foul."),
                "reset": _("Thank you. Play on."),
            }
            named = (_("Corrected to {card}.", card=card.words()) for card in (said.card, said.on) if card)
            seat = said.seat and _("Corrected. {player} played it.", player=words.player(said.seat, state.named))
            return joined([*named, seat, said.verdict and verdicts[said.verdict]])
        case Strike():
            return _("Struck out.")
        case AddCard():
            return _("A card has been added for {player}.", player=words.player(said.seat, state.named))
        case SetUp():
            return _("The players and the rules have been changed.")
        case SetResult(result=None):
            return _("The result goes by the count again.")
        case SetResult() | CardsLeft():
            return words.outcome(state).what
        case Stuck():
            return AFTER_A_STALL[state.after_a_stall]
        case DealtOut():
            return _("The piles have been checked.")
        case Undo():
            return _("Undone.")
        case Redo():
            return _("Redone.")
    return _("Thank you.")
