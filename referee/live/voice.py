"""What the table hears. Players look at their cards, so each thing that matters has its own sound and few words."""

from typing import Literal, NamedTuple

from referee.club.scorebook import Fixture
from referee.game import words
from referee.game.corrections import (
    AddCard,
    Answer,
    Correction,
    Edit,
    Overrule,
    SetCard,
    SetResult,
    SetSeat,
    SetUp,
    Strike,
)
from referee.game.events import Alert, End, Event, Play, Ruling, Stall, Start, Takeback
from referee.live.game import Game
from referee.messages import _, capitalised, joined, ngettext

Sound = Literal["foul", "race", "oops", "question", "stall", "start", "end", "warning", "done", "countdown", ""]

AFTER_A_STALL = {
    "draw-pile": _("Everyone flips a card from their draw pile."),
    "hand": _("Everyone plays any card from their hand."),
    "tie": _("With one card each, it is a tie. Press space to confirm."),
}


class Announcement(NamedTuple):
    sound: Sound
    speech: str = ""


def announce(event: Event, game: Game | None, gentle: bool = False) -> Announcement | None:
    """Legal and unverified plays are silent."""
    match event:
        case Alert():
            return Announcement("warning", event.message)
        case Start():
            return Announcement("start")
        case Play(verdict="illegal") if game:
            return _foul(event, game, gentle)
        case Play(check=True):
            return _question(event)
        case Ruling(outcome="illegal") if game:
            return _foul(next(foul for foul in game.fouls if foul.move == event.move), game, gentle)
        case Ruling():
            return Announcement("done", _("The card is good. Put it back."))
        case Takeback():
            return Announcement("done")
        case Stall() if game:
            return _stall(event, game, gentle)
        case End() if game and game.begun:
            doubt = "" if event.certain else _("Press space to confirm.")
            speech = joined([words.call(event, game.names).what, doubt])
            return Announcement("end" if event.result != "unfinished" else "", speech)
    return None


def _foul(foul: Play, game: Game, gentle: bool) -> Announcement:
    title = _sentence(accusation(foul, game, gentle))
    if gentle:
        return Announcement("oops", joined([title, "" if game.log.rules.foul == "take-back" else remedy(foul, game)]))
    return Announcement("foul" if foul.late is None else "race", joined([title, offence(foul), remedy(foul, game)]))


def _stall(stall: Stall, game: Game, gentle: bool) -> Announcement:
    """Players who are still because of a call are reminded of that instead."""
    if game.owed:
        who, card = words.player(game.owed[-1].seat, game.names), words.card_words(game.owed[-1].card)
        if gentle:
            return Announcement("stall", _("Please take back {card}.", card=card))
        return Announcement("stall", _("{player}, take back {card}.", player=who, card=card))
    if game.questions:
        return _question(game.questions[-1])
    return Announcement("stall", joined([_("Stuck?"), AFTER_A_STALL[stall.next]]))


def _sentence(headline: str) -> str:
    return joined([headline, "."], "")


def look_under(play: Play) -> str:
    """It names nobody."""
    return _("Look under {card}, please", card=words.card_words(play.card))


def _question(play: Play) -> Announcement:
    more = _("Were you stuck?") if play.doubt == "maybe-reset" else ""
    return Announcement("question", joined([_sentence(look_under(play)), more]))


def accusation(foul: Play, game: Game, gentle: bool = False) -> str:
    """`Foul, Ann`"""
    if gentle:
        return _("Oops, try another card") if game.log.rules.foul == "take-back" else _("Oops, not that one")
    who = words.player(foul.seat, game.names)
    if foul.late is None:
        return _("Foul, {player}", player=who) if foul.seat else _("Foul")
    return _("Too late, {player}", player=who) if foul.seat else _("Too late")


def offence(foul: Play) -> str:
    """`Three red stars on two green moons.`"""
    if foul.late is not None:
        return _("Beaten by {late:.2f} seconds.", late=foul.late)
    card = words.card_words(foul.card)
    if foul.reason == "wrong-pile":
        return capitalised(_("{card} on the other players' pile.", card=card))
    return capitalised(_("{card} on {beneath}.", card=card, beneath=words.card_words(foul.on)))


def remedy(foul: Play, game: Game) -> str:
    rules = game.log.rules
    if rules.foul != "penalty":
        return _("Take it back.") if rules.foul == "take-back" else _("Play on.")
    cards = rules.penalty_cards
    if foul.seat not in game.seats:
        return ngettext("Take {n} card from the next player.", "Take {n} cards from the next player.", cards)
    giver = words.player(game.seats[(game.seats.index(foul.seat) + 1) % game.players], game.names)
    return ngettext("Take {n} card from {player}.", "Take {n} cards from {player}.", cards, player=giver)


def match_waits(fixture: Fixture) -> str:
    return _(
        "These games are friendlies, because the players given are not those of the open match: {match}. {seating}",
        match=fixture.title,
        seating=fixture.seating,
    )


def acknowledge(word: Correction, game: Game) -> str:
    match word:
        case Edit():
            return joined(acknowledge(part, game) for part in word.parts)
        case Overrule():
            return _("Overruled. The card is good.") if word.verdict == "legal" else _("Overruled. It is a foul.")
        case Answer():
            return _("Thank you.") if word.verdict == "illegal" else _("Thank you. Play on.")
        case SetCard():
            return _("Corrected to {card}.", card=word.card.words())
        case SetSeat():
            return _("Corrected. {player} played it.", player=words.player(word.seat, game.names))
        case Strike():
            return _("Struck out.")
        case AddCard():
            return _("A card has been added for {player}.", player=words.player(word.seat, game.names))
        case SetUp():
            return _("The players and the rules have been changed.")
        case SetResult(result=None):
            return _("The result goes by the count again.")
        case SetResult() if game.log.end:
            return words.call(game.log.end, game.names).what
    return _("Undone.")
