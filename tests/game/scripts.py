"""Games as scripts, with the moves that the tracker would give. A step is `time seat pile card`."""

from dataclasses import replace

from referee.game.cards import Belief, Card
from referee.game.following import Follower
from referee.game.moves import Opening, Placement, Sighting
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.statements import Statement

SQUARE = ((0, 0), (10, 0), (10, 10), (0, 10))
TOPS = ("2 green star", "5 red moon")
WARM_UP = 2
"""The cards that each of two players lays before 0 s at a `quick` table."""


def seen(text, chance=0.9995, at=0.0):
    return Sighting(Belief(((Card.parse(text), chance),) if text else ()), SQUARE, at)


def put(step, **extra):
    t, seat, pile, *card = step.split(maxsplit=3)
    sighting, decided = extra.pop("sighting", seen("".join(card), at=float(t))), extra.pop("decided", float(t))
    unseen = extra.get("unseen", 1 - extra.get("direct", 0.999) if "played" not in extra else 0.0)
    played = extra.get("played", 1.0 if sighting.belief.candidates else 0.6)
    chances = {"direct": max(0.0, played - unseen), "unseen": unseen, "played": played}
    return Placement(float(t), decided, int(pile), seat, sighting, **{"seat_chance": 0.999, **chances, **extra})


def follow(*moves, tops=TOPS, until=0, quick=True, fresh=True, **rules):
    """Gives the calls after the opening, and the follower. Statements may stand among the moves.

    A `quick` table has shown its pace before 0 s, with extra cards that leave the tops as they were.
    """
    if quick and "deal" in rules:
        rules["deal"] = tuple(cards + WARM_UP for cards in rules["deal"])
    opening = Opening(-4 * quick, -4 * quick, tuple(map(seen, tops)), fresh)
    follower, events, clock = Follower(Record("game", Rules(**rules)), opening), [], 0.0
    for t in (-3, -2, -1, 0) if quick else ():
        follower.feed(put(f"{t} {('bottom', 'top' if len(tops) == 2 else 'top-left')[t % 2]} {t % 2} {tops[t % 2]}"))
    for move in [*(put(move) if isinstance(move, str) else move for move in moves), None]:
        while clock < (move.t if move else until):
            events += follower.tick(clock)
            clock += 0.05
        if isinstance(move, Statement):
            before = resolve(follower.record, hindsight=False).calls
            follower.hear((*follower.record.statements, move))
            events += [call for call in resolve(follower.record, hindsight=False).calls if call not in before]
        elif move:
            events += follower.feed(move)
    return events, follower


def game(*moves, **options):
    """The calls, and the state that they leave before any hindsight."""
    events, follower = follow(*moves, **options)
    return events, resolve(follower.record, hindsight=False)


def settled(*moves, said=(), **options):
    """The game as it finally stands. Its first play is move 1."""
    record = follow(*moves, quick=False, **options)[1].record
    return resolve(replace(record, statements=(*record.statements, *said)))


def call(event):
    if getattr(event, "check", None):
        return "question"
    return f"ruled {event.outcome}" if event.event == "ruling" else getattr(event, "verdict", event.event)


def calls(*moves, **options):
    return [call(event) for event in game(*moves, **options)[0]]


def verdicts(state):
    return [call(laid.event) for laid in state.cards if laid.event]
