"""Harsh flat games, through a camera that fails in one way every few seconds."""

from dataclasses import replace

from benchmark.games import mixed, play_all
from benchmark.scoring import Score
from fixtures.mishaps import SPELLS_S


def main(seeds: range, jobs: int) -> None:
    print("| Mishap | Accused | Cards | All fouls | Cleared | Phantoms |\n|---|---|---|---|---|---|")
    for kind in (None, *SPELLS_S):
        games = [(seed, replace(setup, mishap=kind)) for seed, setup in map(mixed, seeds)]
        score = sum(play_all(games, jobs), Score())
        shares = " | ".join(f"{score.share(name):.0%}" for name in ("cards", "all fouls", "cleared"))
        accused = f"{score.counts['accused']} in {score.counts['legal plays']:,}"
        print(f"| {str(kind).capitalize()} | {accused} | {shares} | {score.counts['phantoms']} |", flush=True)
