"""What a profile gains, room by room: `python -m benchmark.profiles`.

Each room is calibrated on twelve cards. Thirty others are then read with no profile, with the room's own, and with
a stale one that was made in another room. A game's reader also learns as it goes, so this is the start of a game.
"""

import argparse
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from calibration.burst import Burst
from calibration.survey import Survey
from fixtures.art import Art
from fixtures.rooms import Spread
from fixtures.script import printing
from referee.vision import search
from referee.vision.profile import Profile
from referee.vision.reader import Reader

ROOMS = {
    "daylight": ((0.95, 0.95, 0.95), 1.0, 1.0, 1.5),
    "tungsten": ((0.45, 0.72, 0.95), 1.0, 1.0, 2.0),
    "dim evening": ((0.2, 0.34, 0.5), 0.8, 1.1, 4.0),
    "green tube": ((0.72, 0.9, 0.68), 0.8, 1.0, 2.0),
    "pale webcam": ((0.85, 0.85, 0.85), 0.55, 0.75, 2.0),
    "vivid phone": ((0.9, 0.92, 0.95), 1.35, 1.35, 1.0),
}
"""The light in BGR, then the camera's saturation, gamma and noise."""
WAYS = ("no profile", "own profile", "stale profile")
_SURE = 0.9


def picture(spread: Spread, room: str) -> np.ndarray:
    light, saturation, gamma, noise = ROOMS[room]
    shading = spread.optics.light.mean(axis=2, keepdims=True)
    lit = (shading / shading.max() * light).astype(np.float32)
    optics = replace(spread.optics, light=lit, saturation=saturation, gamma=gamma, noise=noise, quality=80)
    return optics.expose(spread.stage.canvas.bgra, spread.rng)


def score_printing(seed: int) -> Counter[tuple[str, str, str]]:
    """Counts by room, way and outcome: `sure` (and right), `wrong` or `cards`. Only the colour is judged."""
    rng = np.random.default_rng([seed, 5])
    art = Art(rng, ("classic", "recent")[seed % 2])
    laid, played = Spread(seed, art=art), Spread(seed + 1000, art=art, cards=printing(art.colors, art.shapes, rng)[:30])
    reader = Reader.open()
    profiles: dict[str, Profile | None] = {
        room: Survey.of(Burst(picture(laid, room)), reader).profile for room in ROOMS
    }
    tally: Counter[tuple[str, str, str]] = Counter()
    for index, room in enumerate(ROOMS):
        looks = search.in_photograph(picture(played, room))
        stale = list(ROOMS)[(index + 1 + seed % (len(ROOMS) - 1)) % len(ROOMS)]
        for way, profile in zip(WAYS, (None, profiles[room], profiles[stale]), strict=True):
            reader.profile = profile
            for card in played.stage.cards:
                chances: dict[str, float] = {}
                on_it = [look for look in looks if search.overlap(look.quad, card.quad_px) > 0.7]
                for named, chance in reader.name(on_it).candidates:
                    chances[named.color] = chances.get(named.color, 0) + chance
                tally[room, way, "cards"] += 1
                tally[room, way, "sure"] += chances.pop(card.color, 0) > _SURE
                tally[room, way, "wrong"] += max(chances.values(), default=0) > 0.6
    return tally


def main(printings: int = 6) -> None:
    cv2.setNumThreads(1)
    tally = sum(map(score_printing, range(printings)), Counter[tuple[str, str, str]]())
    print(f"Colours read rightly and surely, and wrongly, of {tally['daylight', WAYS[0], 'cards']} cards a room.\n")
    print(f"| Room | {' | '.join(WAYS)} |\n|---|---|---|---|")
    for room in ROOMS:
        cells = (f"{tally[room, way, 'sure']}, {tally[room, way, 'wrong']} wrong" for way in WAYS)
        print(f"| {room} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--printings", type=int, default=6, help="how many invented printings of the deck to try")
    main(parser.parse_args().printings)
