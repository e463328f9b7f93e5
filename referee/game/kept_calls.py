"""The calls of a game that an earlier release refereed. They stand until something that they rest on is corrected."""

from dataclasses import replace
from typing import Any

from referee.game.events import End
from referee.game.record import Call, Record
from referee.game.rules import Rules
from referee.game.statements import DealtOut, Reviewed, SetUp, Stuck


def any_in(record: Record) -> bool:
    return any(isinstance(entry, Call) and entry.binding for entry in record.observations)


def on_cards(record: Record) -> dict[int, dict[str, Any]]:
    """By the move's number. What could not be verified then is left open to the piles, once they are dealt out."""
    rules, checked = record.set_up.rules, record.latest(DealtOut) is not None
    return {
        call.said["move"]: call.said
        for call in _calls(record, "play", "reset")
        if _before(record, call).set_up.rules.same_colors == rules.same_colors
        if not (checked and call.said.get("verdict") == "unverified")
    }


def end(record: Record) -> End | None:
    """If nothing has been said or undone since that could change the count."""
    for call in _calls(record, "end"):
        then, players = _before(record, call), len(record.opening.piles)
        changed = (record.statements[index] for index in record.standing.keys() ^ then.standing.keys())
        same_rules = _counting(then.set_up.rules, players) == _counting(record.set_up.rules, players)
        tied = call.said["result"] == "tie"
        if same_rules and all(isinstance(s, SetUp | Reviewed) or (isinstance(s, Stuck) and not tied) for s in changed):
            return End(*(call.said[name] for name in ("t", "decided", "result", "winner", "certain")))
    return None


def _calls(record: Record, *events: str) -> list[Call]:
    return [e for e in record.observations if isinstance(e, Call) and e.binding and e.said["event"] in events]


def _before(record: Record, call: Call) -> Record:
    return replace(record, statements=record.statements[: call.after])


def _counting(rules: Rules, players: int) -> object:
    return rules.dealt(players), rules.same_colors, rules.foul == "penalty" and rules.penalty_cards
