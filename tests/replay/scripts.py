"""Games written as moves, ruled on by the real judge."""

from referee.game.cards import Belief, Card
from referee.game.following import Follower
from referee.game.moves import Gathering, Opening, Placement, Sighting
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.statements import Statement


def seen(card, pile=0, t=0.0, shift=0):
    """`card` is a Card, its notation, a dict of notations and chances, or None."""
    if isinstance(card, dict):
        belief = Belief(tuple((Card.parse(text), chance) for text, chance in card.items()))
    else:
        belief = Belief(((Card.parse(str(card)), 0.9995),) if card else ())
    x = 30 + 60 * pile + shift
    return Sighting(belief, ((x, 20), (x + 32, 20), (x + 32, 70), (x, 70)), t)


def opening(*cards, t=0.0, fresh=True):
    return Opening(t, t, tuple(seen(card, pile, t) for pile, card in enumerate(cards)), fresh)


def put(t, seat, pile, card, direct=0.999, **more):
    chances = {"direct": direct, "unseen": 1 - direct, "played": 1.0, "seat_chance": 0.999, **more}
    return Placement(t, t + 0.1, pile, seat, seen(card, pile, t + 0.1), **chances)


def followed(moves, rules=None, names=(), game_id="scripted"):
    """The record, as a table would have written it. Statements may stand among the moves."""
    follower = Follower(Record(game_id, rules or Rules(), names), moves[0])
    for move in moves[1:]:
        follower.tick(move.t - 0.05)
        if isinstance(move, Statement):
            follower.hear((*follower.record.statements, move))
        else:
            follower.feed(move)
    return follower.record


def finished(moves, rules=None, hindsight=True):
    """The game, with the end of the recording added."""
    return resolve(followed([*moves, Gathering(t := moves[-1].t + 1.5, t, recording_ended=True)], rules), hindsight)
