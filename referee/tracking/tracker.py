"""Frames in, moves out, for game after game: finds the piles, follows them, and notices when they are gone."""

from collections import deque
from functools import partial
from itertools import pairwise, permutations
from statistics import median

import numpy as np

from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, enlarged
from referee.tracking import halving, likeness, opening, view
from referee.tracking.clutter import Clutter
from referee.tracking.lapses import Lapses
from referee.tracking.stay import is_free
from referee.tracking.table import Table, sighting
from referee.video.picture import halve
from referee.vision import search
from referee.vision.reader import Reader
from referee.vision.symbols import Look

_FRAME_S = 1 / 40
"""Frames that come sooner than this after the last are skipped."""
_RECOVERY_S = 0.38
_IDLE_SEARCH_S = 2.0
_THIRD_S = (1.2, 2.4, 4.0)
"""When to look for a third pile, counted from the first two."""
_BRIGHTEST_INK = 1.04
_MISSING_S = 1.2
_PATIENT_S = 0.6
"""For how long the judge's clock runs on while a pile is hidden."""
_GONE_S = 3.0
_BURIED_S = 10.0
_JUMP_S = 0.5
"""A longer gap between frames can hide a whole play."""
_REPEAT_S = 20.0


class Tracker:
    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self._reader, self._piles = reader, piles
        self._table: Table | None = None
        self._shrink = 1
        """How many times smaller than the frames is the picture that is worked on."""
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
            return view.TableView(advice=["No face-up card is in sight. Aim the camera at the middle of the table."])
        quads = [pile.top.quad for pile in self._table.piles] if self._table else [look.quad for look in looks]
        card_px = self._shrink * float(np.median([look.card.card_px for look in looks]))
        outlines = [view.as_quad(self._shrink * quad) for quad in quads]
        return view.TableView(outlines, card_px, view.faults(looks, self._fps))

    def quiet_until(self, t: float) -> float:
        """The time for the judge's clock. It waits while the cards are hidden or being gathered, which is no stall."""
        return min(t, self._table.calm_at + _PATIENT_S) if self._table else t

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

    def feed(self, t: float, bgr: np.ndarray) -> list[Move]:
        return [] if self._too_soon(t) else self.feed_fitted(t, halve(bgr) if self.halved else bgr)

    def _too_soon(self, t: float) -> bool:
        return bool(self._times) and t - self._times[-1] < _FRAME_S

    def feed_fitted(self, t: float, bgr: np.ndarray) -> list[Move]:
        """For a picture that is at half size already if `halved`, and else whole."""
        if self._too_soon(t) or (self._table and not self._lapses.shows(t, bgr, self._table.hands_moving)):
            return []
        gap = self._interrupted or bgr.shape != self._shape or t - self._times[-1] > _JUMP_S
        self._times.append(t)
        self._interrupted, self._shape = False, bgr.shape
        moves = self._follow(t, bgr, self._table, gap) if self._table else self._look_for_game(t, bgr)
        moves = [enlarged(move, self._shrink) for move in moves]
        if self._table is None and self.halved:
            self._rescale(1)
        return moves

    def _follow(self, t: float, bgr: np.ndarray, table: Table, gap: bool) -> list[Move]:
        moves: list[Move] = []
        if gap:
            table.lose_sight(t)
            moves.append(Blackout(t, t))
        table.lapsed_at = self._lapses.ended_at
        moves += table.update(t, bgr)
        if moves:
            self._recounts = []
            moves += self._warnings(t, table)
        elif trio := self._late_third(t, bgr):
            return self._open(t, bgr, trio)
        return self._once(moves + self._check_piles(t, bgr, table))

    def _rescale(self, shrink: int) -> None:
        self._shrink, self._lobby, self._found, self._searched_pattern = shrink, opening.Lobby(), [], None
        self._clutter = Clutter()

    def finish(self) -> list[Move]:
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
        return self._lobby.steady(t, self._found)

    def _look_for_game(self, t: float, bgr: np.ndarray) -> list[Move]:
        steady = self._search(t, bgr, opening.STEADY_S)
        if steady is None:
            return []
        readable = [look for look in steady if self._plainly_a_card(look)]
        looks = opening.centre_piles(readable, self._piles, (bgr.shape[1], bgr.shape[0]))
        if looks is None:
            self._saw_no_game |= len(self._found) < 2
            return []
        awaited = len(looks) == 2 and not self._piles and self._trio(self._found, bgr)
        return [] if awaited and t - self._lobby.first_seen(looks) < _THIRD_S[0] else self._open(t, bgr, looks)

    def _trio(self, looks: list[Look], bgr: np.ndarray) -> list[Look] | None:
        found = opening.centre_piles(looks, None, (bgr.shape[1], bgr.shape[0]))
        return found if found and len(found) == 3 else None

    def _late_third(self, t: float, bgr: np.ndarray) -> list[Look] | None:
        """A third player may flip their card after the other two, but before anyone plays."""
        if not self._recounts or t < self._recounts[0]:
            return None
        del self._recounts[0]
        self._search(t, bgr, 0)
        return self._trio([look for look in self._found if is_free(look) and self._plainly_a_card(look)], bgr)

    def _plainly_a_card(self, look: Look) -> bool:
        """One that cannot be named may be from an unknown edition, but it needs better evidence."""
        if self._reader.name([look]).confidence > 0.9:
            return look.card.is_card > 0.96
        if look.ink_bgr.max() > _BRIGHTEST_INK:  # No ink outshines white paper, but a badge on a card's back does.
            return False
        if likeness.mixed_symbols([look]):  # Two cards can frame scraps of a striped cloth between them.
            return False
        # Any strip of lettering looks like a card seen from very low down.
        return look.counts.max() > 0.7 and look.card.is_card > 0.99 and view.tilt_degrees(look) < view.STEEPEST_DEGREES

    def _open(self, t: float, bgr: np.ndarray, looks: list[Look]) -> list[Move]:
        first_seen = self._lobby.first_seen(looks)
        if not self.halved and (halved := halving.at_half_size(bgr, looks)):
            self._rescale(2)
            bgr, looks = halved
            self._shape = bgr.shape
        self._table = Table(self._reader, t, bgr, looks)
        self._recounts = [t + wait_s for wait_s in _THIRD_S] if len(looks) == 2 and not self._piles else []
        self._warned.clear()
        tops = tuple(sighting(pile.layers[0]) for pile in self._table.piles)
        start = Opening(first_seen, t, tops, self._saw_no_game)
        return [start, *self._once(self._warnings(t, self._table))]

    def _check_piles(self, t: float, bgr: np.ndarray, table: Table) -> list[Move]:
        """Looks over the whole picture when a pile has been out of sight for a while."""
        missing_s = [t - pile.clear_at for pile in table.piles]
        if max(missing_s) < _MISSING_S or (steady := self._search(t, bgr, _RECOVERY_S)) is None:
            return []
        looks = opening.centre_piles(steady, len(table.piles), (bgr.shape[1], bgr.shape[0]))
        if looks and min(missing_s) > _MISSING_S and (ordered := self._recognise(table, looks)):
            table.relocate(t, bgr, ordered)
            return [Notice(t, t, "camera-moved", "The camera or the piles moved. The referee has found them again.")]
        faceless_s = [t - pile.card_seen_at for pile in table.piles]
        if min(faceless_s) > _GONE_S or max(missing_s) > _BURIED_S:
            self._table, self._saw_no_game = None, True
            return [Gathering(min(pile.clear_at for pile in table.piles), t)]
        return []

    def _recognise(self, table: Table, looks: list[Look]) -> tuple[Look, ...] | None:
        """The looks in the order of the piles, if they keep the piles' layout or show one of their top cards."""
        layout = table.centres_px - table.centres_px.mean(axis=0)

        def misfit(order: tuple[Look, ...]) -> float:
            centres = np.array([look.card.centre_px for look in order])
            known = sum(
                card is not None and card == pile.layers[-1].belief.card
                for pile, card in zip(table.piles, (self._reader.name([look]).card for look in order), strict=True)
            )
            return float(np.abs(centres - centres.mean(axis=0) - layout).max()) / table.card_px - known

        best = min(permutations(looks), key=misfit)
        return best if misfit(best) < 0.35 else None

    def _warnings(self, t: float, table: Table) -> list[Move]:
        notices: list[Move] = []
        faults = view.faults(table.recent_looks, self._fps)
        table.poor_view = bool(faults)
        if faults:
            notices.append(Notice(t, t, "poor-view", " ".join([*faults, "No foul is called until then."])))
        if self._reader.unfamiliar:
            advice = "This deck is unfamiliar, so no foul is called. Teach it with `referee deck learn`."
            notices.append(Notice(t, t, "unfamiliar-deck", advice))
        profile = self._reader.profile
        if profile and not any(profile.fits(look.card.paper_bgr) for look in list(table.recent_looks)[-4:]):
            advice = "The light no longer fits the profile, so it is set aside. Run `referee calibrate` again."
            notices.append(Notice(t, t, "light-changed", advice))
        return notices

    def _once(self, moves: list[Move]) -> list[Move]:
        """Drops a warning that is still in force."""
        kept = []
        for move in moves:
            if isinstance(move, Notice):
                last, self._warned[move.code] = self._warned.get(move.code, -np.inf), move.t
                if move.t - last < _REPEAT_S:
                    continue
            kept.append(move)
        return kept
