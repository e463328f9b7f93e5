"""Games as scripts. A step is `time seat pile card`."""

from referee.game.cards import Belief, Card
from referee.game.judge import Judge
from referee.game.moves import Opening, Placement, Sighting
from referee.game.rules import Rules

SQUARE = ((0, 0), (10, 0), (10, 10), (0, 10))


def seen(text, chance=1.0):
    return Sighting(Belief(((Card.parse(text), chance),) if text else ()), SQUARE)


def put(step, **extra):
    t, seat, pile, *card = step.split(maxsplit=3)
    sighting, decided = extra.pop("sighting", seen("".join(card))), extra.pop("decided", float(t))
    return Placement(float(t), decided, int(pile), seat, sighting, **extra)


def game(*moves, tops=("2 green star", "5 red moon"), until=0, quick=True, **rules):
    """A `quick` table has shown its pace before 0 s, with cards that leave the tops and the count as they were."""
    judge, events, clock = Judge(Rules(**rules)), [], 0.0
    judge.feed(Opening(-4 * quick, 0, tuple(map(seen, tops))))
    if quick:
        slack = judge.tally.slack
        for t in (-3, -2, -1, 0):
            judge.feed(Placement(t, t, t % 2, None, seen(tops[t % 2])))
        judge.tally.slack = slack
    for move in [*(put(move) if isinstance(move, str) else move for move in moves), None]:
        while clock < (move.t if move else until):
            events += judge.tick(clock)
            clock += 0.05
        events += judge.feed(move) if move else []
    return events, judge


def call(event):
    if getattr(event, "check", None):
        return "question"
    return f"ruled {event.outcome}" if event.event == "ruling" else getattr(event, "verdict", event.event)


def calls(*moves, **options):
    return [call(event) for event in game(*moves, **options)[0]]
