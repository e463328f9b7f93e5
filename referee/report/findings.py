"""Races, stalls and doubts in sentences, the same for the report and the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.game.audit import Audit, Proof
from referee.game.cards import Belief
from referee.game.races import Race
from referee.game.words import Names, card_words, clock, player
from referee.messages import _, joined, listed

AUDIT_ASSUMES = _(
    "The audit assumes that each player held three cards while they could, that resets followed the rules, "
    "and that the deal was as stated."
)
_WORTH_NAMING = 0.02


class Finding(NamedTuple):
    headline: str
    detail: str

    def __str__(self) -> str:
        return joined(self)


def percent(chance: float) -> str:
    """Rounded down, and never 100%: no reading is beyond all doubt."""
    return _("{percent}%", percent=min(99, int(100 * chance + 1e-9)))


def sureness(belief: Belief) -> str:
    if not belief.candidates:
        return _("covered or blurred in every frame")
    shown = belief.candidates[:1] + tuple(pair for pair in belief.candidates[1:3] if pair[1] >= _WORTH_NAMING)
    guesses = [_("{card} ({chance})", card=card.words(), chance=percent(chance)) for card, chance in shown]
    if belief.card is None:
        return _("perhaps {cards}", cards=_either(guesses))
    if guesses[1:]:
        return _("{chance} sure; or {cards}", chance=percent(belief.confidence), cards=_either(guesses[1:]))
    return _("{chance} sure", chance=percent(belief.confidence))


def _either(choices: Sequence[str]) -> str:
    return _("{first} or {second}", first=choices[0], second=_either(choices[1:])) if choices[1:] else choices[0]


def photo_finish(race: Race, frame_gap_s: float, names: Names) -> Finding:
    first, second = (player(laid.seat, names) for laid in (race.first, race.second))
    margin = _("{margin:.2f} ± {error:.2f} s", margin=race.margin_s, error=race.uncertainty_s(frame_gap_s))
    timing = [_("Timed at {rate} frames a second.", rate=round(1 / frame_gap_s))]
    if race.first.pile == race.second.pile:
        timing += [_("The pile shows the order: {second}'s card lies on top of {first}'s.", first=first, second=second)]
    if race.too_close(frame_gap_s):
        apart = _("The landings are {margin} apart.", margin=margin)
        return Finding(_("Too close to call on time."), joined([apart, *timing]))
    return Finding(_("{player} was first, by {margin}.", player=first, margin=margin), joined(timing))


def stall(audit: Audit, names: Names) -> list[Finding]:
    if audit.proofs:
        return [_proof(proof, audit, names) for proof in audit.proofs]
    details = {
        "reset": _("No card known to have been in a hand matches the piles. The rest of each hand was never seen."),
        "play": _("Play went on with no reset, but no card that was plainly seen matches the piles."),
        "unknown": _("What followed does not show what anyone held."),
    }
    return [Finding(_("Nothing is proved against anyone."), details[audit.ended_by])]


def _proof(proof: Proof, audit: Audit, names: Names) -> Finding:
    cards = listed(_("{card} ({time})", card=card_words(laid.card), time=clock(laid.t)) for laid in proof.cards)
    card = proof.cards[0].card
    shown = [top.card for top in audit.tops]
    matches = _("It matches {cards}.", cards=listed(top.words() for top in shown if card and top and card.matches(top)))
    details = {
        "next-card": [_("The next card from their hand was {card}, before they could draw.", card=cards), matches],
        "reset-from-hand": [_("The reset came from the hands, and theirs was {card}.", card=cards), matches],
        "nothing-to-draw": [_("They had nothing left to draw, and later put down {card}.", card=cards), matches],
        "too-many": [
            _("They then put down {cards}. Each matches a pile, and not all can have been drawn since.", cards=cards)
        ],
    }
    headline = _("{player} held a playable card.", player=player(proof.seat, names))
    return Finding(headline, joined(details[proof.because]))
