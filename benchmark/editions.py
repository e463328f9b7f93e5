"""Editions that the referee has never seen: a first game, and a second beside the same game with a taught deck.

It measures the reader alone, on `benchmark.looks`. A pair is a card and the top card of either pile.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from benchmark import looks
from calibration.collecting import in_picture
from calibration.unlabelled import learn
from fixtures import invented
from fixtures.art import Art
from fixtures.rooms import Spread
from fixtures.script import printing
from referee.game.cards import Card
from referee.vision.deck import Deck, built_in_editions
from referee.vision.reader import Reader
from referee.vision.symbols import Look

_FIRST_SEED = 5_000_000
_SURE, _CLEARED = 0.97, 0.8


def play(reader: Reader, game: Iterable[tuple[Card, int, Look]]) -> Counter[str]:
    """A card's name is right if it is the one that its colour and its shape were mostly given."""
    counts, said, tops = Counter[str](), [], dict[int, tuple[Card, Look]]()
    reader.begin_game()
    for card, pile, look in game:
        reader.learn([look])
        said.append((card, (belief := reader.name([look])).card))
        for top, top_look in tops.values():
            match, mismatch = belief.chances(reader.name([top_look]))
            if card.matches(top):
                counts.update(legal=1, cleared=match > _CLEARED, accused=mismatch > _SURE)
            else:
                counts.update(fouls=1, seen=mismatch > _CLEARED, excused=match > _CLEARED)
        tops[pile] = card, look
    reader.end_game()
    colors, shapes = (_renaming([(getattr(b, k), getattr(a, k)) for a, b in said if b]) for k in ("color", "shape"))
    right = (b and (b.count, colors.get(b.color), shapes.get(b.shape)) == (a.count, a.color, a.shape) for a, b in said)
    return counts + Counter(cards=len(said), right=sum(map(bool, right)))


def _renaming(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for (given, true), _ in Counter(pairs).most_common():
        if given not in names and true not in names.values():
            names[given] = true
    return names


def taught(seed: int, art: Art) -> Deck:
    """From photographs of thirty cards in good light."""
    cards = printing(art.colors, art.shapes, np.random.default_rng(seed))
    lots = (Spread(seed + lot, art=art, cards=cards[lot:30:2], card_px=150).picture() for lot in range(2))
    return learn([card for lot, picture in enumerate(lots) for card in in_picture(picture, lot)]).deck("taught")


def main(editions: int = 30) -> None:
    rows = {name: Counter[str]() for name in ("First game", "Second game", "The same, taught")}
    remembered: list[Deck] = []

    def keep(deck: Deck) -> Deck:
        remembered.append(deck)
        return deck

    after_one = 0
    for seed in range(_FIRST_SEED, _FIRST_SEED + editions):
        rng, known = np.random.default_rng(seed), len(remembered)
        art, reader = invented.edition(rng), Reader(built_in_editions(), keep=keep)
        first, second = (list(looks.game(rng, art, str(rng.choice(["fair", "fair", "harsh", "dim"])))) for _ in "12")
        rows["First game"] += play(reader, first)
        after_one += len(remembered) - known
        rows["Second game"] += play(reader, second)
        rows["The same, taught"] += play(Reader([taught(seed, art)], only=True), second)
    for name, row in rows.items():
        print(
            f"{name}: cards {row['right']}/{row['cards']}, legal pairs cleared {row['cleared']}/{row['legal']},"
            f" fouls seen {row['seen']}/{row['fouls']}, accused by names {row['accused']}, excused {row['excused']}"
        )
    print(f"Of {editions} editions, {after_one} were remembered after one game. Two games saved {len(remembered)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editions", type=int, default=30)
    main(parser.parse_args().editions)
