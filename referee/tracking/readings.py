"""Sums up the looks at a pile as evidence: its two tops, and whatever else was glimpsed between them."""

from dataclasses import replace

import numpy as np

from referee.game.moves import Sighting
from referee.tracking import likeness, view
from referee.tracking.card_track import AT_REST, SAME_PLACE, CardTrack, hindrance, is_free
from referee.tracking.evidence import CardReading, Clarity, Stranger
from referee.tracking.pile_watch import PileWatch, Turnover
from referee.vision import crops, finder, pose
from referee.vision.comparer import alone_since
from referee.vision.inspector import inspect
from referee.vision.reader import Reader, mean_ink, mean_shape
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look, describe

_ANOTHER_INK, _ANOTHER_SHAPE = 3.2, 0.3
_ON_THE_PILE = 0.9
"""In card lengths from its centre."""


def _is_plain(look: Look) -> bool:
    card = look.card
    return card.is_card > 0.9 and card.hidden < 0.15 and card.moving < AT_REST


def _may_be(look: Look, known: list[Look]) -> bool:
    """Fingers spoil a glimpse's count, and a blur spoils its shape too."""
    if likeness.ink_gap([look], known) > _ANOTHER_INK:
        return False
    reshaped = look.card.moving < AT_REST and likeness.shape_likeness([look], known) < _ANOTHER_SHAPE
    fewer = look.count < known[0].count and look.card.hidden > 0.08
    recounted = look.card.moving < 0.5 and look.counts[known[0].count - 1] < 0.02 and not fewer
    return look.card.hidden > 0.25 or not (reshaped or recounted)


def _compared(upper: CardTrack, lower: CardTrack) -> float | None:
    return alone_since(upper.picture, upper.quad, lower.picture) if upper.picture and lower.picture else None


class Examiner:
    def __init__(self, reader: Reader, pile: PileWatch, shrink: int, source_scale: float) -> None:
        self._reader, self._pile, self._shrink = reader, pile, shrink
        self._detail = min(1.0, shrink * source_scale)

    def reading(self, track: CardTrack) -> CardReading:
        best, pile = track.best, self._pile
        card, belief = best[0].card, self._reader.name(best)
        bared = (replace(look, card=replace(look.card, hidden=0.0)) for look in best)
        clarity = Clarity(
            len(track.looks), sum(map(is_free, track.looks)), max(look.card.is_card for look in best),
            card.hidden, card.touched, card.moving, min(look.card.misfit_px for look in best),
            max(look.sameness for look in best), any(look.bodies > look.count for look in best[:2]),
            self._detail * best[0].symbol_px, self._detail * best[0].stroke_px, card.card_px / pile.card_px,
            pose.cards_apart(track.centre_px, pile.centre_px, pile.foreshortening),
        )  # fmt: skip
        return CardReading(
            track.number, Sighting(belief, view.as_quad(self._shrink * card.quad), track.seen_at),
            belief if belief.candidates else self._reader.name(list(bared)), track.times[0], track.times[-1],
            mean_ink(best), mean_shape(best), np.mean([look.counts for look in best], axis=0),
            np.max([look.counts for look in (*best, *filter(_is_plain, track.looks))], axis=0), clarity,
        )  # fmt: skip

    def tops(self, turnover: Turnover) -> tuple[CardReading, CardReading]:
        """Each card is found by what has changed since the last, so one mistake could outlive the frame that made it.

        So both tops are searched for again, with no memory of the pile.
        """
        old, new = turnover.old, turnover.new
        assert new.picture
        then, now = self._search_afresh(turnover.before), self._search_afresh(new.picture)
        # Any other card that lay plain while the new one did may be the true top, and so may the same ink recounted.
        alongside = [
            other.best[0]
            for other in turnover.between
            if other.times[-1] >= new.times[0] or likeness.ink_gap(other.best, new.best) < _ANOTHER_INK / 2
        ]
        new.rivals = self._rivals([*now, *alongside], turnover)
        old.rivals = self._rivals([*then, *old.rivals], turnover)
        return self._confirmed(old, then), self._confirmed(new, now)

    def _search_afresh(self, picture: ReferenceFrame) -> list[Look]:
        bgr, card_px = picture.bgr, self._pile.card_px
        centre_px, looks = crops.transform(picture.from_now, self._pile.centre_px)[0], []
        for guess in finder.around(finder.Neighbourhood.cut(bgr, centre_px, card_px, ReferenceFrame(bgr))):
            if pose.cards_apart(crops.centre_of(guess.quad), centre_px, self._pile.foreshortening) < _ON_THE_PILE:
                card = inspect(bgr, guess.quad, 2, self._pile.foreshortening)
                if card.is_card > 0.5 and (look := describe(bgr, card)):
                    looks.append(look)
        return looks

    @staticmethod
    def _rivals(looks: list[Look], turnover: Turnover) -> list[Look]:
        known = turnover.old.best, turnover.new.best
        thirds = (look for look in looks if not any(likeness.same_card(look, card) for card in known))
        return sorted(filter(_is_plain, thirds), key=hindrance)[:3]

    def _confirmed(self, track: CardTrack, afresh: list[Look]) -> CardReading:
        sureness = [look.card.is_card for look in afresh if likeness.same_card(look, track.best)]
        rivals = tuple(self.reading(CardTrack.of(track.times[-1], look)) for look in track.rivals)
        return replace(self.reading(track), confirmed=max(sureness, default=0.0), rivals=rivals)

    @staticmethod
    def alone(turnover: Turnover) -> tuple[float, float]:
        new = turnover.new
        assert new.picture
        return _compared(new, turnover.old) or 0.0, alone_since(new.picture, new.quad, turnover.before)

    def stranger(self, turnover: Turnover) -> Stranger | None:
        """A card in the air makes a new track in every frame, so all the glimpses of one ink are taken together."""
        known = turnover.old.best, turnover.new.best
        tracks = [
            track
            for track in turnover.between
            if track.times[-1] >= turnover.intact_t
            and track.best[0].card.is_card > 0.7
            and not any(_may_be(track.best[0], card) for card in known)
        ]
        if not tracks:
            return None
        plainest = min(tracks, key=lambda track: track.least_hindrance - 0.2 * track.best[0].card.is_card)
        same = [track for track in tracks if likeness.ink_gap(track.best, plainest.best) < _ANOTHER_INK]
        seen = sorted((pair for t in same for pair in zip(t.times, t.looks, strict=True)), key=lambda pair: pair[0])
        whole = CardTrack([t for t, _ in seen], [look for _, look in seen], same[-1].quad)
        lying = min(
            (track for track in same if track.picture), key=lambda track: track.least_hindrance, default=plainest
        )
        on_old, under_new = _compared(lying, turnover.old), _compared(turnover.new, lying)
        return Stranger(self.reading(whole), on_old, under_new, len(tracks) - len(same))

    @staticmethod
    def old_moved(turnover: Turnover) -> bool:
        old = turnover.old
        return any(
            track.times[0] > turnover.since_t
            and likeness.apart(track.quad, old.quad) > SAME_PLACE
            and track.best[0].count == old.best[0].count
            and likeness.ink_gap(track.best, old.best) < _ANOTHER_INK
            for track in turnover.between
        )
