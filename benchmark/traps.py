"""Rare games in which a tracker has accused an honest player, each up to just after that moment.

Ordinary games hold too few of these, so the deciding networks are also fitted to them, and the tests replay them.
"""

from dataclasses import replace

from benchmark.games import Game, mixed, racing


def _with(seed: int, mishap: str) -> Game:
    return seed, replace(mixed(seed)[1], mishap=mishap)


TRAPS: dict[str, tuple[Game, float]] = {
    "a long feint": (mixed(3164), 7.3),
    "a short outline": (mixed(2124), 7.8),
    "a card never seen": (mixed(2009), 15),
    "a thin symbol": (mixed(4082), 32.2),
    "a card tossed and covered at once": (mixed(5063), 16.3),
    "a lower card taken for the top": (mixed(5073), 13.3),
    "two cards put down to one arm": (mixed(7158), 6.8),
    "a takeback that never was": (mixed(8017), 25.8),
    "the remnant of a lower card": (mixed(8135), 6.9),
    "a takeback from the far pile that uncovers an unseen card": (mixed(10096), 30.3),
    "a quick feint in a white glove": (mixed(11079), 19),
    "an outline around the symbols of two cards": (mixed(11189), 12.2),
    "two cards at once, the lower taken for the top": (mixed(12032), 8.6),
    "a card that lands beside the top and nudges it": (mixed(12096), 39),
    "two triangles that touch, taken for a bolt": (mixed(13047), 20.8),
    "the same on the new card, with a third left out": (mixed(13071), 22.8),
    "two drops that touch, with a waist in only one frame": (mixed(14016), 12.2),
    "a race that leaves only faint signs": (racing(769), 14.3),
    "a head in the way": (_with(8092, "head in the way"), 5.7),
}
