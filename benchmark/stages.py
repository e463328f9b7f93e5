"""Each stage alone, given the truth of the stages before it, so that the weakest is plain."""

from collections import Counter
from itertools import pairwise

import numpy as np

from benchmark.games import mixed
from benchmark.scoring import Score, score_game
from fixtures.art import Art
from fixtures.canvas import project
from fixtures.film import Film
from fixtures.heaps import pile_story
from fixtures.script import FLIP_S
from fixtures.stills import Stage, Still, random_view
from referee.game.cards import Belief, Card
from referee.game.following import Games
from referee.game.moves import Gathering, Move, Opening, Placement, Removal, Sighting
from referee.game.rules import SEATS, Rules
from referee.vision import search
from referee.vision.comparer import alone_since
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import describe


def two_piles(seed: int, harshness: float = 0.8) -> Still:
    rng = np.random.default_rng([seed, 13])
    size, card_px = (640, 480), rng.uniform(70, 130)
    stage = Stage(rng, Art(rng, str(rng.choice(["classic", "recent"]))), random_view(rng, size, card_px), size)
    for side in (-1, 1):
        stage.distract(np.array([side * 200, side * 120]))
        stage.pile(np.array([side * 75, 0]), int(rng.integers(1, 9)))
    return stage.photograph(card_px, harshness)


def finding_and_reading(pictures: int) -> Counter[str]:
    """Finding starts from the whole picture; reading starts from the true outline of each pile's top card."""
    counts: Counter[str] = Counter()
    reader = Reader.built_in()
    for still in map(two_piles, range(pictures)):
        looks, tops = search.in_photograph(still.bgr), still.tops()
        counts["invented"] += sum(
            all(search.overlap(look.quad, c.quad_px) < 0.6 for c in still.cards) for look in looks
        )
        for top in tops:
            look = describe(still.bgr, inspect(still.bgr, top.quad_px))
            card = reader.name([look]).card if look else None
            counts.update(
                [
                    "tops",
                    "unread" if card is None else "right" if card == Card(top.count, top.color, top.shape) else "wrong",
                ]
            )
            counts["found"] += any(search.overlap(found.quad, top.quad_px) > 0.7 for found in looks)
    return counts


def order(stories: int) -> Counter[str]:
    """Given the top's outline in two pictures of a pile: is it told whether another card came between them?"""
    counts: Counter[str] = Counter()
    for story in map(pile_story, range(stories)):
        for before, now in (*pairwise(story), *zip(story, story[2:], strict=False)):
            kind = "direct" if now.stack[:-1] == before.stack else "indirect"
            doubted = alone_since(ReferenceFrame(now.bgr), now.quad_px, ReferenceFrame(before.bgr)) < 0
            counts.update({kind: 1, f"{kind} doubted": doubted})
    return counts


def verdicts(seed: int) -> Score:
    """The judge alone, fed exactly what happened."""
    film = Film(*mixed(seed))
    script, homes = film.script, project(film.view, film.homes).tolist()
    names = [SEATS[round(8 * seat / len(homes))] for seat in range(len(homes))]
    tops = tuple(
        Sighting(Belief.of(card), (tuple(home),) * 4) for card, home in zip(script.opening, homes, strict=True)
    )
    moves: list[Move] = [Opening(FLIP_S, FLIP_S, tops)]
    for index, act in enumerate(script.acts):
        if act.kind == "takeback":
            moves.append(Removal(act.t, act.t, act.pile, names[act.seat]))
        elif act.kind in ("play", "reset"):
            film.witness.saw(act.t, index, 1)
            film.witness.saw(act.t + 0.1, index, 1)
            seen = Sighting(Belief.of(act.card))
            moves.append(
                Placement(act.t, act.t, act.pile, names[act.seat], seen, direct=1.0, far=act.foul == "wrong-pile")
            )
    judge, said = Games(Rules(deal=film.setup.deal)), []
    moves.append(Gathering(script.end_t, script.end_t))
    for t in np.arange(0, script.end_t + 0.1, 0.05).tolist():
        while moves and moves[0].t <= t:
            said += judge.feed(moves.pop(0))
        said += judge.tick(t)
    return score_game(film.truth(), [event.to_json() for event in said])
