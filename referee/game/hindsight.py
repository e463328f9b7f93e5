"""Settles, from the whole recording, plays that had to be left `unverified` at the time.

Hindsight names cards and clears plays. It never accuses: a mismatch that it finds stays `unverified`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.game.cards import Belief, Card
from referee.game.events import Play
from referee.game.history import History, Laid
from referee.game.moves import Sighting
from referee.game.words import clock
from referee.messages import _, joined

SURE_ABOVE = 0.95
_AGREEING_LOOKS = 3
_AT_REST = 0.04
"""How far a card may seem to move between looks, as a share of its diagonal. A card in a hand moves more."""
_MOST_RULED_OUT = 0.65
"""If a reading was mostly for a card that it cannot be, the picture misled, and its runner-up is no better."""
_READING_DOUBTS = ("card-unread", "beneath-unread")


def wanted(game: History) -> list[Laid]:
    """The cards of which a better reading could settle a play."""
    pairs = [(laid, laid.beneath) for laid in game.cards if _may_settle(laid)]
    needed = {card for pair in pairs for card in pair}
    return [laid for laid in game.cards if laid in needed and laid.belief.confidence <= SURE_ABOVE]


def settle(game: History, looks: Mapping[Laid, Sequence[Sighting]]) -> None:
    """Revises `game`. `looks` are fresh readings of the pile from while each wanted card was on top of it."""
    doubtful = wanted(game)
    for laid, (sighting, how) in [(laid, better) for laid in doubtful if (better := _better(game, laid, looks))]:
        laid.sighting, laid.reread, laid.hindsight = sighting, None, how
    for laid in filter(_may_settle, game.cards):
        play, under = laid.event, laid.beneath
        if not (isinstance(play, Play) and under and laid.card and under.card and (laid.hindsight or under.hindsight)):
            continue
        laid.on = under.belief
        if laid.belief.chances(under.belief)[0] > SURE_ABOVE * SURE_ABOVE and laid.card.matches(under.card):
            laid.event = replace(
                play, card=laid.card, on=under.card, verdict="legal", doubt=None, check=None,
                matched=laid.card.shared(under.card), confidence=laid.belief.confidence, quad=laid.sighting.quad,
                seen_at=laid.sighting.seen_at,
            )  # fmt: skip
            game.events[game.events.index(play)] = laid.event
            game.settled[play.move] = how_read(laid)


def how_read(laid: Laid) -> str:
    """How the two cards of a play were read later, if either was."""
    found = []
    if laid.hindsight and laid.card:
        found += [_("The card is {card}.", card=laid.card.words()), laid.hindsight]
    if (under := laid.beneath) and under.hindsight and under.card:
        found += [_("The card beneath is {card}.", card=under.card.words()), under.hindsight]
    return joined(found)


def _may_settle(laid: Laid) -> bool:
    play, move = laid.event, laid.placement
    if not (isinstance(play, Play) and move and play.doubt in _READING_DOUBTS):
        return False
    return laid.laid_directly and not move.far_pile and move.caution in (None, "lookalike", *_READING_DOUBTS)


def _better(game: History, laid: Laid, looks: Mapping[Laid, Sequence[Sighting]]) -> tuple[Sighting, str] | None:
    if laid.reread and laid.reread.confidence > SURE_ABOVE:
        return replace(laid.sighting, belief=laid.reread), _("It was read plainly after more time in sight.")
    if again := _read_again(game, laid, looks.get(laid, ())):
        return again, _("It was read on a second look, at {time}.", time=clock(again.seen_at))
    return _by_elimination(game, laid)


def _read_again(game: History, laid: Laid, looks: Sequence[Sighting]) -> Sighting | None:
    """A look may have caught the card below, the next one in the air, or a feint. None of those may pass."""
    elsewhere = {other.card for other in game.cards if other is not laid}
    clear = [look for look in looks if look.belief.confidence > SURE_ABOVE and look.belief.card not in elsewhere]
    if len(clear) < _AGREEING_LOOKS or len({look.belief.card for look in clear}) > 1 or not _at_rest(clear):
        return None
    best = max(clear, key=lambda look: look.belief.confidence)
    if laid.belief.candidates:
        return best if best.belief.card in dict(laid.belief.candidates) else None
    neighbours = [other for other in game.cards if other.beneath is laid or other is laid.beneath]
    gap = any(other.beneath is laid and not other.laid_directly for other in neighbours)
    return best if all(other.card for other in neighbours) and not gap else None


def _at_rest(looks: Sequence[Sighting]) -> bool:
    centres = [complex(*map(sum, zip(*look.quad, strict=True))) / 4 for look in looks]
    diagonal = math.dist(looks[0].quad[0], looks[0].quad[2])
    return all(abs(centre - centres[0]) <= _AT_REST * diagonal for centre in centres)


def _by_elimination(game: History, laid: Laid) -> tuple[Sighting, str] | None:
    """No card occurs twice, so this is none of those that lay on the table with it.

    A neighbour is no proof: the doubtful reading may be a glimpse of that very card.
    """
    elsewhere: dict[Card | None, Laid] = {
        other.card: other
        for other in game.cards
        if other.belief.confidence > SURE_ABOVE
        and other is not laid.beneath
        and other.beneath is not laid
        and max(other.t, laid.t) < min(other.lifted_t, laid.lifted_t)
    }
    ruled_out = [(card, chance) for card, chance in laid.belief.candidates if card in elsewhere]
    lost = sum(chance for _card, chance in ruled_out)
    if not ruled_out or lost > _MOST_RULED_OUT:
        return None
    belief = Belief(tuple((card, p / (1 - lost)) for card, p in laid.belief.candidates if card not in elsewhere))
    if belief.confidence <= SURE_ABOVE:
        return None
    rival = ruled_out[0][0]
    how = _(
        "It cannot be {card}, the other likely reading, since that card was seen at {time}.",
        card=rival.words(),
        time=clock(elsewhere[rival].t),
    )
    return replace(laid.sighting, belief=belief), how
