"""Races, stalls and doubts in sentences, the same for the report and the terminal."""

from typing import NamedTuple

from referee.game.audit import Audit, Proof
from referee.game.cards import Belief
from referee.game.events import Play
from referee.game.history import Laid
from referee.game.races import Race
from referee.game.words import Names, card_words, clock, listed, player

AUDIT_ASSUMES = (
    "The audit assumes that each player held three cards while they could, that resets followed the rules, "
    "and that the deal was as stated."
)
_WORTH_NAMING = 0.02


class Finding(NamedTuple):
    headline: str
    detail: str

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}"


def percent(chance: float) -> str:
    """Rounded down, and never 100%: no reading is beyond all doubt."""
    return f"{min(99, int(100 * chance + 1e-9))}%"


def sureness(belief: Belief) -> str:
    if not belief.candidates:
        return "covered or blurred in every frame"
    shown = belief.candidates[:1] + tuple(pair for pair in belief.candidates[1:3] if pair[1] >= _WORTH_NAMING)
    guesses = [f"{card.words()} ({percent(chance)})" for card, chance in shown]
    if belief.card is None:
        return f"perhaps {' or '.join(guesses)}"
    return f"{percent(belief.confidence)} sure" + (f"; or {' or '.join(guesses[1:])}" if guesses[1:] else "")


def looked_again(laid: Laid) -> str:
    """What hindsight found about a play that it could not clear."""
    if not (isinstance(laid.event, Play) and laid.event.verdict == "unverified" and laid.beneath):
        return ""
    pair = (("The card", laid), ("The card beneath", laid.beneath))
    found = [f"{which}, {card_words(card.card)}, {card.hindsight}." for which, card in pair if card.hindsight]
    return " ".join([*found, "That does not clear the play, and hindsight never calls a foul."]) if found else ""


def photo_finish(race: Race, frame_gap_s: float, names: Names) -> Finding:
    first, second = (player(laid.seat, names) for laid in (race.first, race.second))
    error_s, rate = race.uncertainty_s(frame_gap_s), f"{1 / frame_gap_s:.0f} frames a second"
    margin = f"{race.margin_s:.2f} ± {error_s:.2f} s"
    stacked = race.first.pile == race.second.pile
    order = f" The pile shows the order: {second}'s card lies on top of {first}'s." if stacked else ""
    if race.too_close(frame_gap_s):
        return Finding("Too close to call on time.", f"The landings are {margin} apart, at {rate}.{order}")
    return Finding(f"{first} was first, by {margin}.", f"Timed at {rate}.{order}")


def stall(audit: Audit, names: Names) -> list[Finding]:
    if audit.proofs:
        return [_proof(proof, audit, names) for proof in audit.proofs]
    details = {
        "reset": "No card known to have been in a hand matches the piles. The rest of each hand was never seen.",
        "play": "Play went on with no reset, but no card that was plainly seen matches the piles.",
        "unknown": "What followed does not show what anyone held.",
    }
    return [Finding("Nothing is proved against anyone.", details[audit.ended_by])]


def _proof(proof: Proof, audit: Audit, names: Names) -> Finding:
    who = player(proof.seat, names)
    cards = listed([f"{card_words(laid.latest.card)} ({clock(laid.t)})" for laid in proof.cards])
    card = proof.cards[0].latest.card
    shown = [top.latest.card for top in audit.tops]
    tops = listed([top.words() for top in shown if card and top and card.matches(top)])
    details = {
        "next-card": f"The next card from their hand was {cards}, before they could draw. It matches {tops}.",
        "reset-from-hand": f"The reset came from the hands, and theirs was {cards}. It matches {tops}.",
        "nothing-to-draw": f"They had nothing left to draw, and later put down {cards}. It matches {tops}.",
        "too-many": f"They then put down {cards}. Each matches a pile, and not all can have been drawn since.",
    }
    return Finding(f"{who} held a playable card.", details[proof.because])
