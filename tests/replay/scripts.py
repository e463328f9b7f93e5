"""Games written as moves, ruled on by the real judge."""

from referee.game.cards import Belief, Card
from referee.game.history import histories
from referee.game.judge import Judge
from referee.game.moves import Gathering, Opening, Placement, Sighting
from referee.game.rules import Rules


def seen(card, pile=0, t=0.0, shift=0):
    """`card` is a Card, its notation, a dict of notations and chances, or None."""
    if isinstance(card, dict):
        belief = Belief(tuple((Card.parse(text), chance) for text, chance in card.items()))
    else:
        belief = Belief.of(Card.parse(card) if isinstance(card, str) else card)
    x = 30 + 60 * pile + shift
    return Sighting(belief, ((x, 20), (x + 32, 20), (x + 32, 70), (x, 70)), t)


def opening(*cards, t=0.0, fresh=True):
    return Opening(t, t, tuple(seen(card, pile, t) for pile, card in enumerate(cards)), fresh)


def put(t, seat, pile, card, **more):
    return Placement(t, t + 0.1, pile, seat, seen(card, pile, t + 0.1), **more)


def rule(moves, rules=None):
    """The events, and the moves with the end of the recording added."""
    judge, events, t = Judge(rules), [], moves[0].t
    moves = [*moves, Gathering(moves[-1].t + 1.5, moves[-1].t + 1.5, recording_ended=True)]
    for move in moves:
        while (t := t + 0.1) < move.decided:
            events += judge.tick(t)
        t -= 0.1
        events += judge.feed(move)
    return events, moves


def history(moves, rules=None):
    return histories(*rule(moves, rules or Rules()))[0]
