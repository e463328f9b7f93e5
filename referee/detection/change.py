"""Measures a change of top in the pictures: its two cards, and whatever else was glimpsed between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from referee.detection import templates
from referee.detection.cards import Cards
from referee.detection.pile import PileDetector
from referee.game.cards import Belief, Card
from referee.game.moves import Sighting
from referee.tracking.parameters import Distance, Template
from referee.tracking.pile import PileTracker, Turnover
from referee.tracking.records import CardReading, Clarity, Detection, Intermediate, TopChange
from referee.tracking.tracks import Track, same_card
from referee.video.colour import ColourWatch
from referee.video.stabiliser import Stabiliser
from referee.vision import crops, finder, pose
from referee.vision.appearance import Appearance
from referee.vision.comparer import alone_since
from referee.vision.inspector import inspect
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.search import overlap

_PAPER_LEVELS, _PAST_THE_EDGE_PX = (0.8, 1.2), 4
_COMPARED = 1.7
"""The comparer's window, in cards."""
_AROUND = np.ones(crops.CARD_WINDOW[::-1], bool)
(_LEFT, _TOP), (_RIGHT, _BOTTOM) = crops.CARD_QUAD[::2].astype(int) + [[-_PAST_THE_EDGE_PX], [_PAST_THE_EDGE_PX]]
_AROUND[_TOP : _BOTTOM + 1, _LEFT : _RIGHT + 1] = False


class ChangeMeter:
    def __init__(self, cards: Cards, camera: Stabiliser, colour: ColourWatch) -> None:
        self._cards, self._camera, self._colour = cards, camera, colour
        self._rivals: WeakKeyDictionary[Track, list[Detection]] = WeakKeyDictionary()
        self._afresh: WeakKeyDictionary[ReferenceFrame, list[Detection]] = WeakKeyDictionary()

    def reading(self, track: Track, pile: PileTracker) -> CardReading:
        best, looks, reader = track.best, self._cards.looks(track.best), self._cards.reader
        card, belief, detail = best[0], reader.name(looks), min(1.0, self._camera.source_scale)
        bared = (replace(look, card=replace(look.card, hidden=0.0)) for look in looks)
        clarity = Clarity(
            len(track.detections), sum(seen.free for seen in track.detections), max(seen.is_card for seen in best),
            card.hidden, card.touched, card.moving, min(seen.misfit_px for seen in best),
            max(seen.sameness for seen in best), any(look.bodies > look.count for look in looks[:2]),
            detail * looks[0].symbol_px, detail * looks[0].stroke_px, card.card_px / pile.card_px,
            pose.cards_apart(track.last.centre_px, pile.centre_px, pile.foreshortening),
        )  # fmt: skip
        colourless = self._colour.lacking(track.times[0], track.times[-1])
        told = _in_any_colour(belief, reader.deck.colors) if colourless else belief
        lying = (seen for seen in track.detections if seen.lying)
        return CardReading(
            track.number, Sighting(told, self._camera.shown_quad(card.quad, track.seen_at), track.seen_at),
            belief if belief.candidates else reader.name(list(bared)),
            track.times[0], track.times[-1],
            Appearance.of(looks), np.mean([seen.counts for seen in best], axis=0),
            np.max([seen.counts for seen in (*best, *lying)], axis=0), clarity, colourless,
        )  # fmt: skip

    def measure(
        self, turnover: Turnover, pile: PileTracker, detector: PileDetector, others: Sequence[PileTracker]
    ) -> TopChange:
        """Each card is found by what has changed since the last, so one mistake could outlive the frame that made it.

        So both tops are searched for again, with no memory of the pile.
        """
        old, new, card, pictures = turnover.old, turnover.new, pile.cards[-1], detector.pictures
        undisturbed = _undisturbed(old, new, detector, pile.noise)
        then = self._search_afresh(pictures[old] if undisturbed else detector.before_change, pile)
        now = self._search_afresh(pictures[new], pile)
        lately = alone_since(pictures[new], new.quad, detector.before_change)
        self._rivals[new] = turnover.rivals([*now, *turnover.alongside()])
        self._rivals[old] = turnover.rivals(list(dict.fromkeys([*then, *self._rivals.get(old, ())])))
        aloft, lower = new.last_aloft(turnover.between), pile.cards[-2::-1]
        from_mm = np.linalg.solve(pile.foreshortening, aloft.last.centre_px - new.last.centre_px) if aloft else None
        changed = templates.change_at(new.quad, detector.before_change, pictures[new])
        return TopChange(
            self._confirmed(old, then, pile), self._confirmed(new, now, pile),
            turnover.old_settled_t, turnover.intact_t, turnover.since_t,
            others_seen_t=min(other.top_seen_t for other in others),
            alone=(lately if undisturbed else _compared(new, old, detector) or 0.0, lately),
            overlap=overlap(old.best[0].quad, new.best[0].quad),
            intermediate=self._intermediate(turnover, pile, detector),
            arrived_mm=from_mm,
            old_moved=turnover.old_moved(),
            buried=turnover.buried or (lower.index(card) + 1 if card and card in lower else 0),
            elsewhere=card is not None and any(card in other.cards for other in others),
            pushed_t=max(other.pushed_t for other in (pile, *others)),
            lay_there=changed < Template.PLAIN * pile.noise,
        )  # fmt: skip

    def heap(self, track: Track) -> float:
        """The share of a card's surroundings that is paper. It is high all over a white table."""
        card = self._cards.looks(track.best)[0].card
        levels = card.window[_AROUND] / card.paper_bgr
        return float(((levels > _PAPER_LEVELS[0]) & (levels < _PAPER_LEVELS[1])).all(axis=1).mean())

    def _search_afresh(self, picture: ReferenceFrame, pile: PileTracker) -> list[Detection]:
        if picture in self._afresh:
            return self._afresh[picture]
        bgr, centre_px = picture.bgr, pile.centre_px
        found = (
            self._cards.describe(bgr, inspect(bgr, guess.quad, 2, pile.foreshortening))
            for guess in finder.around(finder.Neighbourhood.cut(bgr, centre_px, pile.card_px, ReferenceFrame(bgr)))
            if pose.cards_apart(crops.centre_of(guess.quad), centre_px, pile.foreshortening) < Distance.OVER_PILE
        )
        return self._afresh.setdefault(picture, [seen for seen in found if seen])

    def _confirmed(self, track: Track, afresh: list[Detection], pile: PileTracker) -> CardReading:
        sureness = [seen.is_card for seen in afresh if same_card(seen, track.best)]
        rivals = tuple(self.reading(Track(track.times[-1:], [seen]), pile) for seen in self._rivals[track])
        return replace(self.reading(track, pile), confirmed=max(sureness, default=0.0), rivals=rivals)

    def _intermediate(self, turnover: Turnover, pile: PileTracker, detector: PileDetector) -> Intermediate | None:
        glimpses, others = turnover.intermediate()
        if not glimpses:
            return None
        seen = [pair for track in glimpses for pair in zip(track.times, track.detections, strict=True)]
        times, detections = zip(*sorted(seen, key=lambda pair: pair[0]), strict=True)
        lying = min(glimpses, key=lambda track: (track not in detector.pictures, track.occlusion))
        on_old, under_new = _compared(lying, turnover.old, detector), _compared(turnover.new, lying, detector)
        return Intermediate(self.reading(Track(list(times), list(detections)), pile), on_old, under_new, others)


def _undisturbed(old: Track, new: Track, detector: PileDetector, noise: float) -> bool:
    """Mostly nothing has changed while the old top lay there, and one picture serves for its first and its last."""
    window = crops.centre_of(new.quad) + _COMPARED * (new.quad - crops.centre_of(new.quad))
    at_first = detector.pictures.get(old)
    return at_first is not None and templates.change_at(window, at_first, detector.before_change) < noise


def _compared(upper: Track, lower: Track, detector: PileDetector) -> float | None:
    later, earlier = detector.pictures.get(upper), detector.pictures.get(lower)
    return alone_since(later, upper.quad, earlier) if later and earlier else None


def _in_any_colour(belief: Belief, colours: Sequence[str]) -> Belief:
    """Its count and shape can still clear it."""
    chances: dict[Card, float] = defaultdict(float)
    for card, chance in belief.candidates:
        for colour in colours:
            chances[replace(card, color=colour)] += chance / len(colours)
    return Belief(tuple(sorted(chances.items(), key=lambda pair: -pair[1])[: 2 * len(colours)]))
