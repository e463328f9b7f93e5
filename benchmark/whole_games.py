"""The headline figures: whole games of every kind, scored from their saved evidence."""

from collections import defaultdict

import numpy as np

from benchmark import causes, games
from benchmark.saved import saved
from benchmark.scoring import FAULTS, SHARES, Score, score_game


def score_saved(game: games.Game) -> Score:
    evidence = saved(game)
    return score_game(evidence.truth, evidence.events()).of_game(game[0])


def report(scores: dict[int, Score]) -> str:
    """`scores` are by seed."""
    kinds: dict[str, Score] = defaultdict(Score)
    for seed, score in scores.items():
        kinds[games.kind_of(seed)] += score
    total = sum(kinds.values(), Score())
    columns = [*kinds.values(), total]
    rows = [[name, *(f"{score.right[name]} of {score.asked[name]}" for score in columns)] for name in SHARES]
    rows += [[name, *(str(score.counts[name]) for score in columns)] for name in (*FAULTS, "legal plays")]
    rows.append(["p95 delay", *(f"{np.percentile(score.delays_s or [np.nan], 95):.2f} s" for score in columns)])
    accused, legal = total.counts["accused"], total.counts["legal plays"]
    bound = f"{accused} false accusations in {legal} legal plays: under {causes.upper_bound(accused, legal):.3%} (95%)"
    tables = causes.by_cause(kinds), causes.curve(total), causes.calibration(total.calls)
    return "\n\n".join([causes.table([f"{len(scores)} games", *kinds, "all"], rows), bound, *tables])


def main(seeds: range, jobs: int, verbose: bool) -> None:
    scores = dict(zip(seeds, games.in_parallel(score_saved, map(games.standard, seeds), jobs), strict=True))
    for mistake in (mistake for score in scores.values() for mistake in score.mistakes) if verbose else ():
        print(*mistake)
    print(report(scores))
