"""A record as the list of steps that the judge is given, and the revisions that can be made to that list.

People's statements, hindsight and the piles dealt out again all speak through revisions.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from referee.game.cards import Belief
from referee.game.facts import SEEN, Fact, Facts
from referee.game.moves import Gathering, Move, Opening, Placement, Removal, Sighting
from referee.game.record import Call, Record, Tick, Whistle
from referee.game.statements import AddCard, Edit, SaidVerdict, SetResult, Strike, Stuck


class Key(NamedTuple):
    """Names a card. The opening cards share move 0."""

    move: int
    pile: int


@dataclass(frozen=True)
class Step:
    """A comparison holds only for the two cards that it compared, so a step names the cards that it is about."""

    move: Move | Tick | Whistle | Stuck | SetResult
    number: int = 0
    beneath: Key | None = None
    """The card that a placement was compared with, or that a removal uncovered."""
    lifted: tuple[Key, ...] = ()
    facts: Facts = field(default_factory=Facts)
    verdict: SaidVerdict | None = None
    no_reset: bool = False
    tops: tuple[Fact, ...] = ()
    """Of an opening's cards."""
    names_beneath: Belief | None = None
    """What people say that it lay on."""


@dataclass(frozen=True)
class Revision:
    """What is now known of one card. A field that is None stays as it was, and `fact` goes to those that change."""

    key: Key
    fact: Fact = SEEN
    belief: Belief | None = None
    seat: str | None = None
    seat_chance: float | None = None
    played: float | None = None
    beneath: Key | None = None
    """The card that `direct`, `unseen` and `distinct` are about. It is needed to change them."""
    direct: float | None = None
    unseen: float | None = None
    distinct: float | None = None
    """With `beneath` but without this, the two cards are compared by their names alone."""
    on: Belief | None = None
    """With `beneath`: the reading of that card to judge by, if not its own."""
    together: float | None = None
    caution: str | None = None
    """An empty one lifts the caution."""
    no_reset: bool = False
    """It was a play, whatever pause came before it."""


@dataclass(frozen=True)
class Insertion:
    """A card whose landing nobody saw. Its placement's `t` gives its place in the order of play."""

    number: int
    placement: Placement
    fact: Fact
    beneath: Key | None = None
    """The card that its `direct` is about. With None, that is whichever it comes to lie on."""


@dataclass(frozen=True)
class Deletion:
    """A placement or a removal that never happened."""

    number: int


@dataclass(frozen=True)
class Lift:
    """A takeback that nobody saw. `t` gives its place in the order of play."""

    key: Key
    t: float
    fact: Fact


Change = Revision | Insertion | Deletion | Lift


def unseen_number(above: Key, nth: int) -> int:
    """A number for the `nth` card that is found above a seen one. It is the same each time, so it can be corrected."""
    return -(1000 * (abs(above.move) + 1) + 500 * (above.move < 0) + 100 * above.pile + nth)


def observed(record: Record) -> list[Step]:
    """What was seen, with each move tied to the cards that the tracker took it to be about."""
    steps: list[Step] = []
    stacks: list[list[Key]] = []
    number = -1
    for entry in record.observations:
        if isinstance(entry, Tick | Whistle):
            steps.append(Step(entry))
        elif not isinstance(entry, Call):
            number += 1
            step = Step(entry, number)
            if isinstance(entry, Opening):
                stacks = [[Key(number, pile)] for pile in range(len(entry.piles))]
                step = Step(entry, number, tops=(SEEN,) * len(stacks))
            elif isinstance(entry, Placement):
                step = Step(entry, number, stacks[entry.pile][-1])
                stacks[entry.pile].append(Key(number, entry.pile))
            elif isinstance(entry, Removal):
                stack = stacks[entry.pile]
                kept = max(1, len(stack) - entry.depth)
                step = Step(entry, number, stack[kept - 1], tuple(stack[kept:]))
                del stack[kept:]
            steps.append(step)
    return steps


def as_said(steps: list[Step], record: Record) -> list[Step]:
    """With every statement that stands. Applying them again changes nothing, unless cards have been found since."""
    numbers = {step.number for step in steps}
    additions = (i for i, said in enumerate(record.statements) if isinstance(said, AddCard))
    added = {index: -nth for nth, index in enumerate(additions, 1)}
    result = record.latest(SetResult)
    for index, said in record.standing.items():
        fact = Fact("said", said.by)
        match said:
            case AddCard() if added[index] not in numbers:
                sighting = Sighting(Belief.of(said.card), (), said.landed_t)
                move = Placement(said.landed_t, said.landed_t, said.pile, said.seat, sighting, direct=1.0, played=1.0)
                steps = changed(steps, [Insertion(added[index], move, fact)])
            case Strike():
                steps = [_on_a_struck_card(step, said, fact) for step in changed(steps, [Deletion(said.move)])]
            case Edit():
                steps = [_edited(step, said, fact) if step.number == said.move else step for step in steps]
            case Stuck() | SetResult() if not any(step.move is said for step in steps):
                if isinstance(said, Stuck) or (said is result and said.result):
                    later = (i for i, step in enumerate(steps) if i and _known_at(step) > said.t)
                    at = next(later, len(steps))
                    steps = [*steps[:at], Step(said), *steps[at:]]
    return steps


def changed(steps: list[Step], changes: Iterable[Change]) -> list[Step]:
    steps, revisions = list(steps), dict[int, list[Revision]]()
    for change in changes:
        if isinstance(change, Revision):
            revisions.setdefault(change.key.move, []).append(change)
        elif isinstance(change, Deletion):
            steps = [s for s in steps if s.number != change.number or not isinstance(s.move, Placement | Removal)]
        elif isinstance(change, Lift):
            lift, number = Removal(change.t, change.t, change.key.pile, None), unseen_number(change.key, 99)
            steps.insert(_place_among(steps, lift), Step(lift, number, None, (change.key,), Facts(change.fact)))
        else:
            facts = Facts(change.fact, change.fact, change.fact, change.fact)
            step = Step(change.placement, change.number, change.beneath, facts=facts)
            steps.insert(_place_among(steps, change.placement), step)
    return list(_revised_all(steps, revisions))


def _revised_all(steps: list[Step], revisions: dict[int, list[Revision]]) -> Iterator[Step]:
    for step in steps:
        for revision in revisions.get(step.number, ()):
            step = _revised(step, revision)
        yield step


def _revised(step: Step, new: Revision) -> Step:
    move, facts = step.move, step.facts
    if isinstance(move, Opening) and new.belief is not None:
        piles, tops = list(move.piles), list(step.tops)
        piles[new.key.pile], tops[new.key.pile] = replace(piles[new.key.pile], belief=new.belief), new.fact
        return replace(step, move=replace(move, piles=tuple(piles)), tops=tuple(tops))
    if not isinstance(move, Placement):
        return step
    if new.belief is not None:
        move = replace(move, sighting=replace(move.sighting, belief=new.belief))
        facts = replace(facts, card=new.fact)
    if new.seat is not None:
        move = replace(move, seat=new.seat, far=move.far * (new.seat == move.seat))
        facts = replace(facts, seat=new.fact)
    if new.no_reset:
        step = replace(step, no_reset=True)
    if new.caution is not None:
        move = replace(move, caution=new.caution or None)
    if new.beneath is not None:
        step, facts = replace(step, beneath=new.beneath), replace(facts, link=new.fact)
        move = replace(move, distinct=new.distinct, beneath=new.on)
    chances = {name: getattr(new, name) for name in ("seat_chance", "played", "direct", "unseen", "together")}
    return replace(step, move=replace(move, **{k: v for k, v in chances.items() if v is not None}), facts=facts)


def _edited(step: Step, edit: Edit, fact: Fact) -> Step:
    revision = Revision(
        Key(edit.move, edit.pile), fact, Belief.of(edit.card) if edit.card else None, edit.seat,
        seat_chance=1.0 if edit.seat else None, played=1.0, caution="" if edit.card else None,
    )  # fmt: skip
    step = _revised(step, revision)
    if edit.on and isinstance(step.move, Placement):
        step = replace(step, names_beneath=Belief.of(edit.on), facts=replace(step.facts, link=fact))
    if edit.verdict and isinstance(step.move, Placement):
        step = replace(step, verdict=edit.verdict, facts=replace(step.facts, verdict=fact))
    return step


def _on_a_struck_card(step: Step, strike: Strike, fact: Fact) -> Step:
    is_on_it = isinstance(step.move, Placement) and step.beneath and step.beneath.move == strike.move
    return replace(step, facts=replace(step.facts, link=fact)) if is_on_it else step


def _known_at(step: Step) -> float:
    return getattr(step.move, "decided", step.move.t)


def _place_among(steps: list[Step], card: Placement | Removal) -> int:
    """After the opening and the pile's earlier cards, before its later ones, and before the game is put away."""
    earliest = 1
    for i, step in enumerate(steps):
        if isinstance(step.move, Placement | Removal) and step.move.pile == card.pile and step.move.t <= card.t:
            earliest = i + 1
    later = (i for i, s in enumerate(steps) if s.move.t > card.t or isinstance(s.move, Gathering | SetResult))
    return next((i for i in later if i >= earliest), len(steps))
