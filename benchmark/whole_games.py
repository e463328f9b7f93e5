"""The headline figures: whole games of every kind, scored from their saved evidence."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from benchmark import causes, games
from benchmark.saved import saved
from benchmark.scoring import FAULTS, SHARES, Score, score_game


def score_saved(game: games.Game) -> tuple[Score, Score]:
    """As it was called, and as it finally stands."""
    evidence = saved(game)
    live, settled = (score_game(evidence.truth, said).of_game(game[0]) for said in evidence.events())
    return live, settled


def _camera_of(seed: int) -> str:
    depth = games.standard(seed)[1].depth
    return depth.camera if depth else "flat"


def _rate_of(seed: int) -> str:
    setup = games.standard(seed)[1]
    return f"{'depth' if setup.depth else 'flat'}, {setup.fps} fps"


def _grouped(scores: dict[int, Score], group_of: Callable[[int], str]) -> dict[str, Score]:
    groups: dict[str, Score] = defaultdict(Score)
    for seed, score in scores.items():
        groups[group_of(seed)] += score
    return dict(sorted(groups.items()))


def _table(title: str, groups: dict[str, Score]) -> str:
    columns = [*groups.values(), sum(groups.values(), Score())]
    rows = [[name, *(f"{score.right[name]} of {score.asked[name]}" for score in columns)] for name in SHARES]
    rows += [[name, *(str(score.counts[name]) for score in columns)] for name in (*FAULTS, "legal plays")]
    rows.append(["p95 delay", *(f"{np.percentile(score.delays_s or [np.nan], 95):.2f} s" for score in columns)])
    return causes.table([title, *groups, "all"], rows)


def _bound(total: Score) -> str:
    false, legal = total.false_accusations, total.counts["legal plays"]
    return f"{false} false accusations in {legal} legal plays: under {causes.upper_bound(false, legal):.3%} (95%)"


def report(live: dict[int, Score], settled: dict[int, Score]) -> str:
    """Both are by seed."""
    kinds, total = _grouped(live, games.kind_of), sum(live.values(), Score())
    parts = [
        _table(f"{len(live)} games, live", kinds),
        _bound(total),
        _table("With hindsight", _grouped(settled, games.kind_of)),
        _bound(sum(settled.values(), Score())),
        _table("Live, by camera", _grouped(live, _camera_of)),
        _table("Live, by frame rate", _grouped(live, _rate_of)),
    ]
    return "\n\n".join([*parts, causes.by_cause(kinds), causes.curve(total), causes.calibration(total.calls)])


def main(seeds: range, jobs: int, verbose: bool) -> None:
    scores = list(games.in_parallel(score_saved, map(games.standard, seeds), jobs))
    for mistake in (mistake for live, _ in scores for mistake in live.mistakes) if verbose else ():
        print(*mistake)
    print(report(*(dict(zip(seeds, column, strict=True)) for column in zip(*scores, strict=True))))
