"""A game as the live page and the review show it, and as their one correction dialog needs it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from referee.game import words
from referee.game.cards import Belief
from referee.game.events import CardEvent, Takeback
from referee.game.state import Laid, State
from referee.game.statements import Edit, SetResult
from referee.messages import capitalised, seat_name
from referee.vision.deck import Deck

Json = dict[str, Any]
Photo = Callable[[Laid], str | None]
"""The address of a card's picture. It is asked only for cards that were seen."""
_MOST_GUESSES, _WORTH_OFFERING = 3, 0.02


def deck_json(deck: Deck) -> Json:
    return {
        "colors": {color: deck.swatch(color) for color in deck.colors},
        "shapes": {shape: deck.outline(shape).astype(float).round(3).tolist() for shape in deck.shapes},
    }


def game_json(state: State, photo: Photo, zero_t: float) -> Json:
    """`zero_t` is the game's time at which the clocks show 0:00."""
    record, names, said = state.record, state.named, state.record.latest(SetResult)
    corrected = {word.move for word in record.standing.values() if isinstance(word, Edit)}
    players = zip(state.seats, state.names, state.rules.dealt(state.players), state.left, strict=True)
    return {
        "id": state.id,
        "revision": len(record.statements),
        "can_undo": record.undoable is not None,
        "can_redo": record.redoable is not None,
        "playing": state.playing,
        "begun": state.begun,
        "decided": state.decided,
        "result_was_set": bool(said and said.result),
        "end": state.end and {**state.end.to_json(), "words": words.outcome(state).what},
        "players": [
            {"seat": seat, "place": seat_name(seat), "name": words.player(seat, names), "typed": typed}
            | {"dealt": dealt, "left": left}
            for seat, typed, dealt, left in players
        ],
        "openings": [_card(laid, laid.belief, photo) for laid in state.cards[: state.players]],
        "piles": [_card(pile[-1], pile[-1].belief, photo) for pile in state.piles],
        "plays": [
            _play(state, event, photo, zero_t) | {"corrected": event.move in corrected}
            for event in state.events
            if isinstance(event, CardEvent)
        ],
    }


def _play(state: State, event: CardEvent, photo: Photo, zero_t: float) -> Json:
    laid = None if isinstance(event, Takeback) else state.laid(event.move)
    call, timed = words.call(laid or event, state.named), event.source is None and event.t >= zero_t
    row = {
        **call._asdict(),
        "t": event.t - zero_t,
        "clock": words.clock(event.t - zero_t) if timed else "",
        "seat": event.seat,
        "who": words.player(event.seat, state.named),
        "added": event.source == "said",
    }
    if not (laid and laid.beneath):
        card = {"card": event.card and asdict(event.card), "words": words.card_words(event.card)}
        return {**row, **card, "move": event.move, "pile": event.pile, "photo": None}
    return {
        **_card(laid, laid.belief, photo),
        **row,
        "on": _card(laid.beneath, laid.on, photo),
        "check": bool(laid.play and laid.play.check),
        "doubt": laid.play and laid.play.doubt,
    }


def _card(laid: Laid, belief: Belief, photo: Photo) -> Json:
    """A card that showed only when another was lifted is not the one in `laid`'s picture."""
    pictured = laid.sighting.quad and laid.facts.landing.source == "seen"
    another = belief.card and laid.card and belief.card != laid.card
    guesses = [card for card, chance in belief.candidates[:_MOST_GUESSES] if chance >= _WORTH_OFFERING]
    return {
        "move": laid.move,
        "pile": laid.pile,
        "card": belief.card and asdict(belief.card),
        "words": words.card_words(belief.card),
        "photo": photo(laid) if pictured and not another else None,
        "guesses": [{"card": asdict(card), "words": capitalised(card.words())} for card in guesses],
    }
