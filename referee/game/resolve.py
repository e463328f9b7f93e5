"""The one way from a record to a state.

record -> steps, as people say that they were -> the judge -> the calls as they were made
                                   hindsight and the piles dealt out again -> the judge -> the game as it stands
"""

import math
from dataclasses import replace
from typing import Any

from referee.game import alignment, settling
from referee.game.events import End, Event, Play, PutBack, Reset, Ruling, Start, Takeback
from referee.game.facts import SEEN, Fact
from referee.game.moves import Gathering, Placement, Removal
from referee.game.record import Call, Record
from referee.game.ruling import Judge
from referee.game.state import Laid, State
from referee.game.statements import CardsLeft, DealtOut, SetResult, SetUp
from referee.game.steps import Change, Key, Step, as_said, changed, observed


def resolve(record: Record, hindsight: bool = True) -> State:
    """The game as it stands. Once it is over, `hindsight` settles what the whole of it shows."""
    steps = as_said(observed(record), record)
    live = judged(record, steps)
    if live.playing or not hindsight:
        return state_of(record, live)
    dealing = record.latest(DealtOut)
    if live.end and not dealing and not _went_on(record, steps, live.end):  # The piles tell plays from gathering.
        steps = _until(steps, live.end.decided)
    checked = False

    def again(changes: list[Change]) -> Judge:
        nonlocal steps
        steps = as_said(changed(steps, changes), record)
        return judged(record, steps, to_the_end=True)

    judge = judged(record, steps, to_the_end=True)
    judge = again(settling.from_the_pictures(state_of(record, judge)))
    if dealing and (found := _from_the_piles(state_of(record, judge), dealing)):
        judge, checked = again(found), True
    left = counted.left if (counted := record.latest(CardsLeft)) else None
    judge.stopping = "gathered" if judge.stopping == "quiet" else judge.stopping
    stopping, tally = judge.stopping, judge.tally(left)
    judge = again(settling.from_the_count(state_of(record, judge), tally))
    judge.stopping = stopping
    judge.close(live.end.decided if live.end else record.last_t, tally)
    return replace(state_of(record, judge), settled=True, checked=checked)


def _from_the_piles(state: State, dealing: DealtOut) -> list[Change]:
    try:
        return alignment.check(state, dealing.dealing).changes
    except alignment.PilesRefused:
        return []


def judged(record: Record, steps: list[Step], to_the_end: bool = False) -> Judge:
    rules = record.set_up.rules
    binding = {call.said["move"]: call.said for call in _binding(record) if call.said["event"] in ("play", "reset")}
    if to_the_end:  # What could not be verified then is open to hindsight.
        binding = {move: said for move, said in binding.items() if said.get("verdict") != "unverified"}
    judge = Judge(rules, steps[0], binding, to_the_end)
    for step in steps[1:]:
        judge.feed(step)
    return judge


def state_of(record: Record, judge: Judge) -> State:
    set_up, ledger = record.set_up, judge.ledger
    end, result_fact = _result(record, judge)
    cards = judge.piles.frozen(end.decided if end else math.inf)
    lying = tuple(laid for laid in cards.values() if laid.event or not laid.placement)
    calls = (*(call for call in judge.calls if not isinstance(call, End)), *filter(None, [end]))
    owed = [pile[-1] for pile in judge.piles.stacks if cards[pile[-1].key].is_foul] * (
        end is None and set_up.rules.foul == "take-back"
    )
    seats, owing = ledger.seats, [foul.placement.seat for foul in owed if foul.placement]
    left = [cards + owing.count(seat) for seat, cards in zip(seats, ledger.left, strict=True)]
    if counted := record.latest(CardsLeft):
        left = list(counted.left)
    elif end and end.certain and not end.by_players and end.result != "unfinished":  # The result bears the count out.
        left = [0 if s == end.winner else 1 if end.result == "tie" else n for s, n in zip(seats, left, strict=True)]
    return State(
        record, set_up.rules, _one_each(set_up.names, seats), _one_each(set_up.player_ids, seats), seats,
        tuple(max(0, n) for n in left), lying, _as_they_stand(calls, cards), calls, end, playing=end is None,
        gathered=any(isinstance(move, Gathering) for move in record.moves), settled=False, result_fact=result_fact,
        questions=tuple(cards[Key(q.play.move, q.play.pile)] for q in judge.questions.values() if q.is_open and not end),
        stopped=judge.stop.as_it_stands(judge.piles) if judge.stop and not end else None,
        stall=None if end else "said" if judge.said_stuck else "alarm" if judge.alarmed else None,
        after_a_stall=ledger.after_a_stall(), usual_gap_s=judge.pace.usual_s, blackouts_t=tuple(judge.blackouts_t),
    )  # fmt: skip


def _result(record: Record, judge: Judge) -> tuple[End | None, Fact]:
    """What people said of it last, or else an earlier release's call, or else the judge's."""
    last_t = max(layer.t for layer in judge.piles.layers)
    result = record.latest(SetResult)
    for said in reversed(record.standing.values()):
        if isinstance(said, SetResult) and said is result and said.result:
            return End(last_t, max(last_t, said.t), said.result, said.winner, True, True), Fact("said", said.by)
        if isinstance(said, CardsLeft):
            winner = judge.ledger.seats[said.left.index(0)] if 0 in said.left else None
            outcome: Any = "win" if winner else "tie" if set(said.left) == {1} else "unfinished"
            return End(last_t, max(last_t, said.t), outcome, winner, True, True), Fact("said", said.by)
    for call in (call for call in _binding(record) if call.said["event"] == "end"):
        later = [said for index, said in record.standing.items() if index >= call.after]
        undone = any(
            i not in record.standing for i in replace(record, statements=record.statements[: call.after]).standing
        )
        if not undone and all(isinstance(said, SetUp) for said in later):
            return End(*(call.said[name] for name in ("t", "decided", "result", "winner", "certain"))), SEEN
    return judge.end, SEEN


def _binding(record: Record) -> list[Call]:
    """They were made under the rules of their moment, and hold for no others."""
    calls = [entry for entry in record.observations if isinstance(entry, Call) and entry.binding]
    now = record.set_up.rules
    then = {
        after: replace(record, statements=record.statements[:after]).set_up.rules for after in {c.after for c in calls}
    }

    def holds(call: Call) -> bool:
        rules, players = then[call.after], len(record.opening.piles)
        same_count = (rules.dealt(players), rules.foul) == (now.dealt(players), now.foul)
        return rules.same_colors == now.same_colors and (same_count or call.said["event"] != "end")

    return list(filter(holds, calls))


def _went_on(record: Record, steps: list[Step], end: End) -> bool:
    """Gathering turns up a card or two. Several that match are play, and show that the game was not over."""
    if not any(isinstance(step.move, Placement) and step.move.decided > end.decided for step in steps):
        return False
    calls = judged(record, steps, to_the_end=True).calls
    later = [call.verdict == "legal" for call in calls if isinstance(call, Play) and call.t > end.decided]
    return sum(later) >= max(3, 2 / 3 * len(later))


def _until(steps: list[Step], t: float) -> list[Step]:
    def seen_later(step: Step) -> bool:
        return isinstance(step.move, Placement | Removal) and step.move.decided > t and step.number >= 0

    return [step for step in steps if not seen_later(step)]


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
    assert isinstance(events[0], Start)
    return tuple(events)
