"""Whether a reading's confidence is true, in single photographs of two piles under each kind of hard light."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from benchmark.stages import two_piles
from fixtures import lighting
from fixtures.stills import Still
from referee.game.cards import Card
from referee.vision import crops, search
from referee.vision.reader import Reader, Reading

CONDITIONS = ("plain", *lighting.KINDS, "barrel")
SURE = 0.99
_TOP, _NEARLY_TOP = 0.1, 0.2
"""Shares of a card that lie under others."""


def photograph(still: Still, condition: str, seed: int) -> Still:
    """The same table under that condition. A narrow shadow or a streak of glare is aimed at the piles."""
    rng, size_px = np.random.default_rng([seed, 35]), still.bgr.shape[1::-1]
    if condition == "plain":
        return still
    if condition == "barrel":
        lens = lighting.Lens(size_px, rng.uniform(0.1, 0.35))
        cards = [replace(card, quad_px=lens.place(card.quad_px)) for card in still.cards]
        return replace(still, bgr=lens.bend(still.bgr), cards=cards)
    paper = crops.paper_of(crops.card_window(still.bgr, still.cards[-1].quad_px))
    bgr = lighting.hard_light(condition, rng, size_px, still.card_px, paper).fall_on(still.bgr, glossy=still.owner > 0)
    packed = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return replace(still, bgr=np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)))


def marked(still: Still, reader: Reader) -> Iterator[tuple[Reading, bool]]:
    """Each reading that names a card, and whether that card is the top one there.

    A lower card that is nearly all in sight could be called a pile of its own, so its right name counts neither way.
    """
    for reading in reader.read(still.bgr):
        there = [card for card in still.cards if search.overlap(reading.look.quad, card.quad_px) > 0.5]
        named = [card for card in there if reading.belief.card == Card(card.count, card.color, card.shape)]
        covered = min((card.under_cards for card in named), default=1)
        if reading.belief.card and not _TOP <= covered < _NEARLY_TOP:
            yield reading, covered < _TOP


def tally(seeds: range, conditions: tuple[str, ...] = CONDITIONS) -> dict[str, Counter[str]]:
    counts = {condition: Counter[str]() for condition in conditions}
    for seed in seeds:
        still = two_piles(seed, harshness=0.5)
        for condition, count in counts.items():
            count["tops"] += len(still.tops())
            for reading, right in marked(photograph(still, condition, seed), Reader.built_in()):
                sure = reading.belief.confidence >= SURE
                count.update({"right": right, "wrong": not right, "sure": sure, "sure and wrong": sure and not right})
    return counts


def main(seeds: range) -> None:
    print(f"| Condition | Tops named rightly | Wrong names | Wrong at {SURE:.0%} or more |\n|---|---|---|---|")
    for condition, count in tally(seeds).items():
        right, sure = f"{count['right']} of {count['tops']}", f"{count['sure and wrong']} of {count['sure']}"
        print(f"| {condition.capitalize()} | {right} | {count['wrong']} | {sure} |")
