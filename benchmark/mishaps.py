"""Flat games through a camera that fails in one way every few seconds, and under each kind of hard light."""

from dataclasses import replace

from benchmark.games import Game, easy, mixed, play_all
from benchmark.scoring import Score
from fixtures import lighting
from fixtures.mishaps import SPELLS_S


def _table(title: str, rows: dict[str | None, list[Game]], jobs: int) -> None:
    print(f"| {title} | Accused | Cards | All fouls | Cleared | Phantoms |\n|---|---|---|---|---|---|")
    for kind, games in rows.items():
        score = sum(play_all(games, jobs), Score())
        shares = " | ".join(f"{score.share(name):.0%}" for name in ("cards", "all fouls", "cleared"))
        accused = f"{score.counts['accused']} in {score.counts['legal plays']:,}"
        print(f"| {str(kind).capitalize()} | {accused} | {shares} | {score.counts['phantoms']} |", flush=True)


def main(seeds: range, jobs: int) -> None:
    harsh = list(map(mixed, seeds))
    mishaps = {kind: [(seed, replace(setup, mishap=kind)) for seed, setup in harsh] for kind in (None, *SPELLS_S)}
    _table("Mishap", mishaps, jobs)
    print()
    _table("Light", {kind: [easy(seed, light=kind) for seed in seeds] for kind in (None, *lighting.KINDS)}, jobs)
