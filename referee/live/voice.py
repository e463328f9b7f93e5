"""What the table hears. Players look at their cards, so each thing that matters has its own sound and few words."""

from typing import Literal, NamedTuple

from referee.game import words
from referee.game.corrections import Correction, Overrule, SetCard, SetResult, SetSeat, Strike
from referee.game.events import Alert, End, Event, Play, Stall, Start, Takeback
from referee.live.game import Game

Sound = Literal["foul", "race", "stall", "start", "end", "warning", "done", "countdown", ""]

AFTER_A_STALL = {
    "draw-pile": "Everyone flips a card from their draw pile.",
    "hand": "Everyone plays any card from their hand.",
    "tie": "With one card each, it is a tie. Press space to confirm.",
}


class Announcement(NamedTuple):
    sound: Sound
    speech: str = ""


def announce(event: Event, game: Game | None) -> Announcement | None:
    """Legal and unverified plays are silent."""
    match event:
        case Alert():
            return Announcement("warning", event.message)
        case Start():
            return Announcement("start")
        case Play(verdict="illegal") if game:
            speech = f"{accusation(event, game)}. {offence(event)}. {remedy(event, game)}"
            return Announcement("foul" if event.late is None else "race", speech)
        case Takeback():
            return Announcement("done")
        case Stall() if game and game.owed:
            foul = game.owed[-1]
            who, card = words.player(foul.seat, game.names), words.card_words(foul.card)
            return Announcement("stall", f"{who}, take back {card}.")
        case Stall():
            return Announcement("stall", f"Stuck? {AFTER_A_STALL[event.next]}")
        case End() if game and game.begun:
            doubt = "" if event.certain else " Press space to confirm."
            return Announcement(
                "end" if event.result != "unfinished" else "", words.call(event, game.names).what + doubt
            )
    return None


def accusation(foul: Play, game: Game) -> str:
    """`Foul, Ann`"""
    title = "Foul" if foul.late is None else "Too late"
    return f"{title}, {words.player(foul.seat, game.names)}" if foul.seat else title


def offence(foul: Play) -> str:
    """`Three red stars on two green moons`"""
    if foul.late is not None:
        return f"Beaten by {foul.late:.2f} seconds"
    where = "the other players' pile" if foul.reason == "wrong-pile" else words.card_words(foul.on)
    sentence = f"{words.card_words(foul.card)} on {where}"
    return sentence[0].upper() + sentence[1:]


def remedy(foul: Play, game: Game) -> str:
    rules = game.log.rules
    if rules.foul == "penalty":
        cards = f"{rules.penalty_cards} card{'s' if rules.penalty_cards > 1 else ''}"
        if foul.seat not in game.seats:
            return f"Take {cards} from the next player."
        giver = game.seats[(game.seats.index(foul.seat) + 1) % game.players]
        return f"Take {cards} from {words.player(giver, game.names)}."
    return "Take it back." if rules.foul == "take-back" else "Play on."


def acknowledge(word: Correction, game: Game) -> str:
    match word:
        case Overrule():
            return "Overruled. The card is good." if word.verdict == "legal" else "Overruled. It is a foul."
        case SetCard():
            return f"Corrected to {word.card.words()}."
        case SetSeat():
            return f"Corrected. {words.player(word.seat, game.names)} played it."
        case Strike():
            return "Struck out."
        case SetResult():
            return words.call(End(word.t, word.t, word.result, word.winner, True), game.names).what
    return "Undone."
