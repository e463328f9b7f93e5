"""Checks a foul against the pile's pictures before it is called.

The tracker reads each card by what has changed since the last, so one mistake about the top can outlive the frame that
caused it. These checks start from the pixels again. They are too slow for every card, and fouls are few.
"""

import math
from collections.abc import Iterator
from itertools import chain

from referee.tracking import glimpses, likeness
from referee.tracking.footage import Footage
from referee.tracking.layers import Change
from referee.tracking.stay import AT_REST, Stay
from referee.vision import crops, finder, spotter
from referee.vision.inspector import inspect
from referee.vision.past import Past
from referee.vision.symbols import Look, describe

_A_CARD, _BEYOND_DOUBT = 0.9, 0.99
_ON_THE_PILE = 0.9
"""In card lengths from its centre."""


def objection(new: Stay | None, beneath: Stay | None, change: Change, most_spotted: float) -> str | None:
    """A key of `referee.game.events.DOUBTS`, or None if the pictures bear out that `new` was laid on `beneath`."""
    if not (new and new.picture and beneath and beneath.picture and (footage := change.footage)):
        return "unseen-card"
    earlier = footage.clear if beneath is change.old else [beneath.picture]
    if any(chance > most_spotted for chance in third_cards(new, beneath, change, earlier[-1])):
        return "unseen-card"
    lately = [look for picture in earlier for look in read_afresh(picture, footage)]
    # The true top may lie beside the card beneath, and in the last frames the new card's hand may already hide it.
    at_first = read_afresh(beneath.picture, footage) if beneath is change.old else []
    if not _shown(beneath, lately, earlier, footage) or _has_rival(beneath, new, lately + at_first):
        return "beneath-unread"
    looks = read_afresh(new.picture, footage)
    confirmed = _shown(new, looks, [new.picture], footage)
    return None if confirmed and not _has_rival(new, beneath, looks) else "card-unread"


def third_cards(new: Stay, beneath: Stay, change: Change, earlier: Past) -> Iterator[float]:
    """For each frame between the two cards, the chance that it shows another. `earlier` shows `beneath` on top."""
    assert change.footage and new.picture
    footage = change.footage
    before, after = footage.window(earlier), footage.window(new.picture)
    for t, moment in footage.moments:
        if beneath.plain_from <= t <= new.times[-1]:
            own = [footage.in_window(look.quad) for look in _glimpses_of(new, t, change)]
            yield spotter.third_card(moment, before, after, own)


def _glimpses_of(stay: Stay, t: float, change: Change) -> list[Look]:
    """The looks at that time which may be of this card. Fingers spoil the count, and a blur spoils the shape too."""

    def may_be_it(look: Look) -> bool:
        counted = look.count == stay.best[0].count or look.card.hidden > 0.15 or look.card.moving > 0.5
        shaped = look.card.moving > AT_REST or likeness.shape_likeness([look], stay.best) > 0.3
        return counted and shaped and likeness.ink_gap([look], stay.best) < glimpses.ANOTHER_INK

    seen = (pair for other in (*change.between, change.stay) for pair in zip(other.times, other.looks, strict=True))
    return [look for when, look in seen if when == t and may_be_it(look)]


def read_afresh(picture: Past, footage: Footage) -> list[Look]:
    """Every card that could pass for the pile's top in one picture, to someone who had seen no other."""
    bgr, centre_px, looks = picture.bgr, crops.transform(picture.from_now, footage.centre_px)[0], []
    for guess in finder.around(finder.Neighbourhood.cut(bgr, centre_px, footage.card_px, Past(bgr))):
        if math.dist(crops.centre_of(guess.quad), centre_px) < _ON_THE_PILE * footage.card_px:
            card = inspect(bgr, guess.quad, 2, footage.table)
            if card.is_card > _A_CARD and (look := describe(bgr, card)):
                looks.append(look)
    return looks


def _shown(stay: Stay, looks: list[Look], pictures: list[Past], footage: Footage) -> bool:
    """The finder can overlook a card on a white heap. Then its own outline will do, if that is beyond doubt."""
    cards = ((p.bgr, inspect(p.bgr, crops.transform(p.from_now, stay.quad), 2, footage.table)) for p in pictures)
    in_place = (describe(bgr, card) for bgr, card in cards if card.is_card > _BEYOND_DOUBT)
    return any(look and likeness.same_card(look, stay.best) for look in chain(looks, in_place))


def _has_rival(stay: Stay, other: Stay, looks: list[Look]) -> bool:
    """Whether the looks show a card in this one's stead that would match the other."""
    thirds = (look for look in looks if not any(likeness.same_card(look, known.best) for known in (stay, other)))
    return any(_lies_plain(look) and likeness.may_match(look, other.best) for look in thirds)


def _lies_plain(look: Look) -> bool:
    return look.card.hidden < 0.15 and look.card.touched < 0.5 and look.card.moving < AT_REST
