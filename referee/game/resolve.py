"""The one way from a record to a state.

record -> steps, as people say that they were -> the judge -> the calls as they were made
                 hindsight, and the piles dealt out again -> the judge -> the game as it stands
"""

import math
from dataclasses import replace
from itertools import takewhile

from referee.game import alignment, kept_calls
from referee.game.cards import Card
from referee.game.events import End, Event, Play, PutBack, Reset, Ruling, Takeback
from referee.game.facts import SEEN, Fact
from referee.game.hindsight import from_double_lifts, from_the_count, from_the_pictures
from referee.game.judge import SLOW_MOTION, Judge
from referee.game.moves import Gathering, Placement, Removal
from referee.game.record import Record
from referee.game.state import Laid, State
from referee.game.statements import CardsLeft, DealtOut, Result, SetResult, Strike
from referee.game.steps import Change, Insertion, Key, Step, as_said, changed, observed

_PLAYS_THAT_GO_ON = 3
"""Gathering turns up a card or two. This many more that match are play, and show that the game was not over."""


def resolve(record: Record, hindsight: bool = True) -> State:
    """The game as it stands. Once it is over, `hindsight` settles what the whole of it shows."""
    steps = as_said(observed(record), record)
    if end := kept_calls.end(record):
        return state_of(record, judged(record, _until(steps, end.decided), to_the_end=True), end)
    live = judged(record, steps)
    if live.playing or not hindsight:
        return state_of(record, live)
    dealing = record.latest(DealtOut)
    if live.end and not dealing and not _went_on(record, steps, live.end):  # The piles tell plays from gathering.
        steps = _until(steps, live.end.decided)
    return _settled(record, steps, dealing, live.end.decided if live.end else record.last_t)


def judged(record: Record, steps: list[Step], to_the_end: bool = False) -> Judge:
    judge = Judge(record.set_up.rules, steps[0], kept_calls.on_cards(record), to_the_end)
    judge.slow_motion = to_the_end and any(getattr(step.move, "code", None) == SLOW_MOTION for step in steps)
    for step in steps[1:]:
        judge.feed(step)
    return judge


def _settled(record: Record, steps: list[Step], dealing: DealtOut | None, decided: float) -> State:
    def revised(changes: list[Change]) -> Judge:
        nonlocal steps
        steps = as_said(changed(steps, changes), record)
        return judged(record, steps, to_the_end=True)

    judge, checked = revised([]), False
    has_chances = not kept_calls.any_in(record)  # An earlier release noted too few of them for hindsight.
    if has_chances:
        if phantoms := from_double_lifts(state_of(record, judge)):
            judge = revised(phantoms)
        judge = revised(from_the_pictures(state_of(record, judge)))
    if dealing and (found := _from_the_piles(state_of(record, judge), dealing)):
        judge, checked = revised(found), True
    counted = record.latest(CardsLeft)
    tally = judge.tally(counted.left if counted else None, over=True)
    if has_chances or checked:
        judge = revised(from_the_count(state_of(record, judge), tally))
    judge.close(decided, tally)
    return replace(state_of(record, judge), settled=True, checked=checked)


def _from_the_piles(state: State, dealing: DealtOut) -> list[Change]:
    """A card that people struck out after the check stays out, whatever the piles show."""
    try:
        changes = alignment.check(state, dealing.dealing).changes
    except alignment.PilesRefused:
        return []
    since = takewhile(lambda said: said is not dealing, reversed(state.record.standing.values()))
    numbers = {said.move for said in since if isinstance(said, Strike)}
    moves = (move for number, move in enumerate(state.record.moves) if number in numbers)
    struck = {_which(move) for move in moves if isinstance(move, Placement)} - {None}
    return [one for one in changes if not (isinstance(one, Insertion) and _which(one.placement) in struck)]


def _which(move: Placement) -> tuple[int, Card] | None:
    card = move.sighting.belief.card
    return (move.pile, card) if card else None


def _went_on(record: Record, steps: list[Step], end: End) -> bool:
    if len(_until(steps, end.decided)) + _PLAYS_THAT_GO_ON > len(steps):
        return False
    calls = judged(record, steps, to_the_end=True).calls
    later = [call.verdict == "legal" for call in calls if isinstance(call, Play) and call.t > end.decided]
    return sum(later) >= max(_PLAYS_THAT_GO_ON, 2 / 3 * len(later))


def _until(steps: list[Step], t: float) -> list[Step]:
    def seen_later(step: Step) -> bool:
        return isinstance(step.move, Placement | Removal) and step.move.decided > t and step.number >= 0

    return [step for step in steps if not seen_later(step)]


def state_of(record: Record, judge: Judge, kept_end: End | None = None) -> State:
    set_up, seats = record.set_up, judge.ledger.seats
    end, result_fact = _said_result(record, judge) or (kept_end or judge.end, SEEN)
    cards = judge.piles.frozen(end.decided if end else math.inf)
    ruled_on = tuple(laid for laid in cards.values() if laid.event or not laid.placement)
    calls = (*(call for call in judge.calls if not isinstance(call, End)), *filter(None, [end]))
    asked = [question.play for question in judge.questions.values() if question.is_open and not end]
    state = State(
        record, set_up.rules, _one_each(set_up.names, seats), _one_each(set_up.player_ids, seats), seats,
        judge.ledger.left, ruled_on, _as_they_stand(calls, cards), calls, end, playing=end is None,
        gathered=any(isinstance(move, Gathering) for move in record.moves), settled=False, result_fact=result_fact,
        questions=tuple(cards[Key(play.move, play.pile)] for play in asked),
        stopped=judge.stop.as_it_stands(judge.piles) if judge.stop and not end else None,
        stall=None if end else "said" if judge.said_stuck else "alarm" if judge.alarmed else None,
        after_a_stall=judge.ledger.after_a_stall(), usual_gap_s=judge.pace.usual_s,
        blackouts_t=tuple(judge.blackouts_t),
    )  # fmt: skip
    return replace(state, left=_left(state))


def _said_result(record: Record, judge: Judge) -> tuple[End, Fact] | None:
    last_t = max(layer.t for layer in judge.piles.layers)
    said = next((said for said in reversed(record.standing.values()) if isinstance(said, SetResult | CardsLeft)), None)
    result: Result
    if isinstance(said, CardsLeft):
        winner = judge.ledger.seats[said.left.index(0)] if 0 in said.left else None
        result = "win" if winner else "tie" if set(said.left) == {1} else "unfinished"
    elif said and said.result:
        result, winner = said.result, said.winner
    else:
        return None
    return End(last_t, max(last_t, said.t), result, winner, certain=True, by_players=True), Fact("said", said.by)


def _left(state: State) -> tuple[int, ...]:
    """The plain count, as far as the result and the players bear it out."""
    if counted := state.record.latest(CardsLeft):
        return counted.left
    owing = [foul.placement.seat for foul in state.owed if foul.placement]
    left = [max(0, cards + owing.count(seat)) for seat, cards in zip(state.seats, state.left, strict=True)]
    if not (state.end and state.decided) or state.end.by_players:
        return tuple(left)
    if state.end.result == "tie":
        return (1,) * state.players
    return tuple(0 if player == state.winner else cards for player, cards in enumerate(left))


def _one_each(given: tuple[str, ...], seats: tuple[str, ...]) -> tuple[str, ...]:
    return given if len(given) == len(seats) else ("",) * len(seats)


def _as_they_stand(calls: tuple[Event, ...], cards: dict[Key, Laid]) -> tuple[Event, ...]:
    """A ruling is written into its play, and a card that was put back was never lifted."""
    events: list[Event] = []
    for call in calls:
        if isinstance(call, PutBack):
            del events[max(i for i, e in enumerate(events) if isinstance(e, Takeback) and e.pile == call.pile)]
        elif isinstance(call, Play | Reset):
            events.append(cards[Key(call.move, call.pile)].event or call)
        elif not isinstance(call, Ruling):
            events.append(call)
    return tuple(events)
