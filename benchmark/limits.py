"""Where the referee breaks: one thing at a time is made worse in an otherwise fair room."""

from benchmark.games import easy, play_all
from benchmark.scoring import Score

SWEEPS: dict[str, tuple[float, ...]] = {
    "card_px": (64, 52, 44, 36, 28),
    "tilt_degrees": (55, 65, 72, 78),
    "fps": (12, 10, 7, 5),
    "exposure": (0.4, 0.25, 0.15, 0.08),
}


def main(games: int, jobs: int) -> None:
    print("| Setting | Cards | Fouls | Cleared | Accused | Games warned |\n|---|---|---|---|---|---|")
    for setting, values in SWEEPS.items():
        for value in values:
            score = sum(play_all([easy(seed, **{setting: value}) for seed in range(games)], jobs), Score())
            shares = " | ".join(f"{score.share(name):.0%}" for name in ("cards", "fouls", "cleared"))
            print(
                f"| {setting} {value} | {shares} | {score.counts['accused']} | {score.counts['warned']}/{games} |",
                flush=True,
            )
