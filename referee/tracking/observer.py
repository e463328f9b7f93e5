"""Frames in, evidence out, for game after game: finds the piles, follows them, and notices when they are gone."""

from collections import deque
from functools import partial
from itertools import pairwise, permutations
from statistics import median

import numpy as np

from referee.game.moves import Blackout, Gathering, Notice, Opening
from referee.messages import _, joined
from referee.tracking import halving, likeness, opening, view
from referee.tracking.card_track import is_free
from referee.tracking.clutter import Clutter
from referee.tracking.evidence import Evidence, TableFrame
from referee.tracking.lapses import Lapses
from referee.tracking.table_watch import TableWatch
from referee.video.picture import halve
from referee.video.registration import size_of
from referee.vision import search
from referee.vision.reader import Reader
from referee.vision.symbols import Look

_FRAME_S = 1 / 40
"""Frames that come sooner than this after the last are skipped."""
_RECOVERY_S = 0.38
_IDLE_SEARCH_S = 2.0
_THIRD_S = (1.2, 2.4, 4.0)
"""When to look for a third pile, counted from the first two."""
_OFF_CENTRE, _PROVING_CHANGES = 0.35, 3
"""Cards this far out may be a player's own. Until their tops have changed so often, others may take their place."""
_MISSING_S = 1.2
_GONE_S = 3.0
_BURIED_S = 10.0
_JUMP_S = 0.5
"""A longer gap between frames can hide a whole play."""
_REPEAT_S = 20.0


class Observer:
    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self._reader, self._piles = reader, piles
        self._table: TableWatch | None = None
        self._shrink = 1
        """How many times smaller than the frames is the picture that is worked on."""
        self.source_scale = 1.0
        """Pixels of the camera to one of the frames, which may have been enlarged."""
        self._lobby, self._clutter, self._lapses = opening.Lobby(), Clutter(), Lapses()
        self._times: deque[float] = deque(maxlen=20)
        self._shape: tuple[int, ...] = ()
        self._found: list[Look] = []
        self._searched_at = -np.inf
        self._recounts: list[float] = []
        self._searched_pattern: np.ndarray | None = None
        self._saw_no_game = self._interrupted = False
        self._warned: dict[str, float] = {}

    @property
    def view(self) -> view.TableView:
        looks = list(self._table.recent_looks) if self._table else self._found
        if not looks:
            return view.TableView(advice=[_("No face-up card is in sight. Aim the camera at the middle of the table.")])
        quads = [pile.top.quad for pile in self._table.piles] if self._table else [look.quad for look in looks]
        card_px = self._shrink * float(np.median([look.card.card_px for look in looks]))
        outlines = [view.as_quad(self._shrink * quad) for quad in quads]
        return view.TableView(outlines, card_px, view.faults(looks, self._fps))

    @property
    def _fps(self) -> float | None:
        return 1 / median(b - a for a, b in pairwise(self._times)) if len(self._times) > 5 else None

    def interrupt(self) -> None:
        """The camera was lost, and the next frame comes after a gap."""
        self._interrupted = True

    @property
    def halved(self) -> bool:
        """Whether the game is being followed at half size."""
        return self._shrink > 1

    def feed(self, t: float, bgr: np.ndarray) -> list[Evidence]:
        return [] if self._too_soon(t) else self.feed_fitted(t, halve(bgr) if self.halved else bgr)

    def _too_soon(self, t: float) -> bool:
        return bool(self._times) and t - self._times[-1] < _FRAME_S

    def feed_fitted(self, t: float, bgr: np.ndarray) -> list[Evidence]:
        """For a picture that is at half size already if `halved`, and else whole."""
        if self._too_soon(t) or (self._table and not self._lapses.shows(t, bgr, self._table.hands_moving)):
            return []
        gap = self._interrupted or bgr.shape != self._shape or t - self._times[-1] > _JUMP_S
        self._times.append(t)
        self._interrupted, self._shape = False, bgr.shape
        seen = self._follow(t, bgr, self._table, gap) if self._table else self._look_for_game(t, bgr)
        if self._table is None and self.halved:
            self._rescale(1)
        return seen

    def _follow(self, t: float, bgr: np.ndarray, table: TableWatch, gap: bool) -> list[Evidence]:
        seen: list[Evidence] = []
        if gap:
            table.lose_sight(t)
            seen.append(Blackout(t, t))
        table.lapse_t, table.source_scale = self._lapses.ended_at, self.source_scale
        seen += table.update(t, bgr)
        if any(not isinstance(item, TableFrame) or item.changes for item in seen):
            self._recounts = []
            seen += self._warnings(t, table)
        elif trio := self._late_third(t, bgr):
            return self._open(t, bgr, trio)
        elif central := self._nearer_the_middle(t, bgr, table):
            return self._open(t, bgr, central)
        return self._once(seen + self._check_piles(t, bgr, table))

    def _rescale(self, shrink: int) -> None:
        self._shrink, self._lobby, self._found, self._searched_pattern = shrink, opening.Lobby(), [], None
        self._clutter = Clutter()

    def finish(self) -> list[Evidence]:
        """The video has ended."""
        table, self._table = self._table, None
        return [Gathering(self._times[-1], self._times[-1], recording_ended=True)] if table else []

    def _search(self, t: float, bgr: np.ndarray, every_s: float) -> list[Look] | None:
        """The steady face-up cards anywhere in the picture, or None when it is too soon to look again."""
        if t - self._searched_at < every_s:
            return None
        pattern = likeness.overview(bgr)
        unchanged = self._searched_pattern is not None and likeness.change(pattern, self._searched_pattern) < 0.1
        if not unchanged or t - self._searched_at > _IDLE_SEARCH_S:
            self._found, self._searched_pattern = search.in_video(bgr, partial(self._clutter.inspect, t)), pattern
        self._searched_at = t
        return self._lobby.steady(t, self._out_of_hand)

    @property
    def _out_of_hand(self) -> list[Look]:
        in_hand = opening.hands(self._plain_cards(self._found)) if self._piles != 3 else []
        return [look for look in self._found if look not in in_hand]

    def _look_for_game(self, t: float, bgr: np.ndarray) -> list[Evidence]:
        steady = self._search(t, bgr, opening.STEADY_S)
        if steady is None:
            return []
        if (looks := self._centre_piles(steady, bgr)) is None:
            self._saw_no_game |= sum(opening.whole_in(look, size_of(bgr)) for look in self._out_of_hand) < 2
            return []
        awaited = len(looks) == 2 and not self._piles and self._trio(self._found, bgr)
        return [] if awaited and t - self._lobby.first_seen(looks) < _THIRD_S[0] else self._open(t, bgr, looks)

    def _centre_piles(self, steady: list[Look], bgr: np.ndarray) -> list[Look] | None:
        return opening.centre_piles(self._plain_cards(steady), self._piles, size_of(bgr))

    def _nearer_the_middle(self, t: float, bgr: np.ndarray, table: TableWatch) -> list[Look] | None:
        """A player's own cards can lie face up before the piles do."""
        size_px = size_of(bgr)
        out = opening.off_centre(table.centres_px, size_px) if table.changes < _PROVING_CHANGES else 0
        if out < _OFF_CENTRE or (steady := self._search(t, bgr, opening.STEADY_S)) is None:
            return None
        others = [look for look in steady if not table.is_on_a_pile(look)]
        if not (looks := self._centre_piles(others, bgr)):
            return None
        nearer = opening.off_centre(np.array([look.card.centre_px for look in looks]), size_px) < out / 2
        self._saw_no_game |= nearer
        return looks if nearer else None

    def _trio(self, looks: list[Look], bgr: np.ndarray) -> list[Look] | None:
        found = opening.centre_piles(looks, None, size_of(bgr))
        return found if found and len(found) == 3 else None

    def _late_third(self, t: float, bgr: np.ndarray) -> list[Look] | None:
        """A third player may flip their card after the other two, but before anyone plays."""
        if not self._recounts or t < self._recounts[0]:
            return None
        del self._recounts[0]
        self._search(t, bgr, 0)
        return self._trio(self._plain_cards(list(filter(is_free, self._found))), bgr)

    def _plain_cards(self, looks: list[Look]) -> list[Look]:
        named = [look for look in looks if self._reader.name([look]).confidence > 0.9]
        sure = [look for look in named if look.card.is_card > 0.96]
        return [look for look in looks if look in sure or (look not in named and opening.is_a_card(look, sure))]

    def _open(self, t: float, bgr: np.ndarray, looks: list[Look]) -> list[Evidence]:
        first_seen = self._lobby.first_seen(looks)
        if not self.halved and (halved := halving.at_half_size(bgr, looks)):
            self._rescale(2)
            bgr, looks = halved
            self._shape = bgr.shape
        self._table = TableWatch(self._reader, t, bgr, looks, self._shrink)
        self._recounts = [t + wait_s for wait_s in _THIRD_S] if len(looks) == 2 and not self._piles else []
        self._warned.clear()
        start = Opening(first_seen, t, self._table.tops(), self._saw_no_game)
        return [start, *self._once(self._warnings(t, self._table))]

    def _check_piles(self, t: float, bgr: np.ndarray, table: TableWatch) -> list[Evidence]:
        """Looks over the whole picture when a pile has been out of sight for a while."""
        missing_s = [t - pile.top_seen_t for pile in table.piles]
        if max(missing_s) < _MISSING_S or (steady := self._search(t, bgr, _RECOVERY_S)) is None:
            return []
        looks = opening.centre_piles(steady, len(table.piles), size_of(bgr))
        if looks and min(missing_s) > _MISSING_S and (ordered := self._recognise(table, looks)):
            table.relocate(t, bgr, ordered)
            return [Notice(t, t, "camera-moved", _("The camera or the piles moved. The referee has found them again."))]
        faceless_s = [t - pile.card_seen_t for pile in table.piles]
        if min(faceless_s) > _GONE_S or max(missing_s) > _BURIED_S:
            self._table, self._saw_no_game = None, True
            return [Gathering(min(pile.top_seen_t for pile in table.piles), t)]
        return []

    def _recognise(self, table: TableWatch, looks: list[Look]) -> tuple[Look, ...] | None:
        """The looks in the order of the piles, if they keep the piles' layout or show one of their top cards."""
        layout = table.centres_px - table.centres_px.mean(axis=0)

        def misfit(order: tuple[Look, ...]) -> float:
            centres = np.array([look.card.centre_px for look in order])
            known = sum(
                card is not None and card == pile.cards[-1]
                for pile, card in zip(table.piles, (self._reader.name([look]).card for look in order), strict=True)
            )
            return float(np.abs(centres - centres.mean(axis=0) - layout).max()) / table.card_px - known

        best = min(permutations(looks), key=misfit)
        return best if misfit(best) < 0.35 else None

    def _warnings(self, t: float, table: TableWatch) -> list[Evidence]:
        notices: list[Evidence] = []
        faults = view.faults(table.recent_looks, self._fps)
        table.poor_view = bool(faults)
        if faults:
            notices.append(Notice(t, t, "poor-view", joined([*faults, _("No foul is called until then.")])))
        if self._reader.unfamiliar:
            advice = _(
                "This deck is unfamiliar, so no foul is called. Teach it in Set-up, or with `referee deck learn`."
            )
            notices.append(Notice(t, t, "unfamiliar-deck", advice))
        profile = self._reader.profile
        if profile and not any(profile.fits(look.card.paper_bgr) for look in list(table.recent_looks)[-4:]):
            advice = _("The light has changed. Check it again in Set-up, or with `referee calibrate`.")
            notices.append(Notice(t, t, "light-changed", advice))
        return notices

    def _once(self, seen: list[Evidence]) -> list[Evidence]:
        """Drops a warning that is still in force."""
        kept = []
        for item in seen:
            if isinstance(item, Notice):
                last, self._warned[item.code] = self._warned.get(item.code, -np.inf), item.t
                if item.t - last < _REPEAT_S:
                    continue
            kept.append(item)
        return kept
