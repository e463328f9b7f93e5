"""Where fouls are lost, what that buys, and whether the stated chances come true."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from scipy.stats import chi2

from benchmark.scoring import Call, Score

_THRESHOLDS = (0.5, 0.8, 0.9, 0.95, 0.97, 0.985, 0.995)
_BANDS = (0, 0.02, 0.1, 0.35, 0.65, 0.9, 0.97, 1.001)


def upper_bound(failures: int, trials: int) -> float:
    """The rate that would give so few failures only one time in twenty."""
    return float(chi2.ppf(0.95, 2 * failures + 2)) / 2 / trials


def table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (heads, ["---"] * len(heads), *rows))


def by_cause(scores: Mapping[str, Score]) -> str:
    """For each kind of game: the fouls that a cause withheld, and the innocent mismatches that it did."""
    lost, spared = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for kind, score in scores.items():
        lost.update((call.cause, kind) for call in score.calls if call.cause and call.foul)
        spared.update((call.cause, kind) for call in score.calls if call.cause and call.mismatch and not call.foul)
    causes = Counter(cause for cause, _ in (lost + spared).elements())
    rows = [[cause, *(f"{lost[cause, k]}, {spared[cause, k]}" for k in scores)] for cause, _ in causes.most_common()]
    return table(["Fouls lost, accusations prevented", *scores], rows)


def curve(score: Score) -> str:
    """What other thresholds would call, where only the chance stands in the way."""
    weighed = (None, "unseen-card", "lookalike", "card-unread", "beneath-unread")
    calls = [call for call in score.calls if call.cause in weighed and call.mismatch and call.chance is not None]

    def row(threshold: float) -> list[object]:
        called = Counter(call.foul for call in calls if call.chance and call.chance >= threshold)
        return [threshold, f"{called[True] / max(1, score.asked['all fouls']):.0%}", called[False]]

    return table(["Threshold", "Of all fouls, called", "Accused"], [row(threshold) for threshold in _THRESHOLDS])


def calibration(calls: Sequence[Call]) -> str:
    """A possible reset is left out, since its chance is only that the cards do not match."""
    rows = []
    for low, high in pairwise(_BANDS):
        band = [c for c in calls if c.chance is not None and low <= c.chance < high and c.cause != "maybe-reset"]
        if band:
            stated, true = sum(call.chance or 0 for call in band), sum(call.foul for call in band)
            rows.append([f"{low} to {min(high, 1)}", len(band), f"{stated / len(band):.1%}", f"{true / len(band):.1%}"])
    return table(["Stated chance of a foul", "Plays", "Mean", "Were fouls"], rows)
