"""The live page's call in large type: the one thing that the players most need to know now."""

import math
from typing import Any

from referee.game import words
from referee.game.events import CardEvent, Ruling
from referee.game.record import Whistle
from referee.game.state import Laid, State
from referee.live import recap, voice
from referee.live.game import Game
from referee.live.pile_check import HOW, PileCheck
from referee.live.table import LiveTable
from referee.messages import _, joined

Json = dict[str, Any]
_CALL_SHOWN_S = 6.0
_PASSING_S = 1.5
"""A hand that flips a card spoils the view for less than this."""


def banner(table: LiveTable) -> Json:
    game, health = table.game, table.health
    if health.camera == "waiting" and health.problem:
        return {"kind": "waiting", "title": _("The camera cannot be opened"), "text": health.problem, "link": "/setup"}
    if health.camera == "waiting" and not health.source:
        text = _("Choose a camera, or use a phone as one.")
        return {"kind": "waiting", "title": _("No camera yet"), "text": text, "link": "/setup"}
    if health.camera == "waiting":
        text = _("Connecting to {source}…", source=health.source)
        return {"kind": "waiting", "title": _("Waiting for a picture"), "text": text}
    if health.camera == "lost":
        text = _("Trying to reconnect to {source}. The game is kept.", source=health.source)
        return {"kind": "lost", "title": _("Camera lost"), "text": text}
    if table.paused:
        return {"kind": "paused", "title": _("Paused"), "text": _("Nothing is judged or recorded.")}
    if (check := table.check) and check.stage != "done":
        return _checking(check)
    if game and game.state.end:
        return _result(game, table)
    if game is None or not (game.begun or game.state.stall):
        return _aiming(table)
    return _in_play(game.state, table)


def obstacles(table: LiveTable) -> list[str]:
    """Why no foul can be called, once that has lasted a moment and for as long as it is so."""
    return _reasons(table) if table.t - table.clear_at >= _PASSING_S else []


def _reasons(table: LiveTable) -> list[str]:
    health = table.health
    if health.camera != "on" or table.paused:
        return []
    reasons = [table.readiness.advice, *(health.advice if health.quads else ())]
    reasons += [obstacle.message for obstacle in health.obstacles]
    return list(dict.fromkeys(filter(None, reasons)))


def _result(game: Game, table: LiveTable) -> Json:
    state = game.state
    assert state.end
    if recap.is_in_question(state):
        guess = "" if state.end.result == "unfinished" else words.outcome(state).what
        text = joined([guess, _("It counts once you answer, now or later.")])
        return {"kind": "unsure", "title": _("Who won?"), "text": text}
    onward = _("The video has ended.") if table.health.camera == "ended" else _rematch(state, table)
    kind, score = ("end", table.score(game)) if state.decided else ("void", "")
    return {"kind": kind, "title": words.result(state.end, state.named), "text": joined([score, onward])}


def _rematch(last: State, table: LiveTable) -> str:
    """The scoreboard still shows the last game, so a deal that is uneven, or another than that game's, is spelt out."""
    rules, names = table.next_game()
    cards = rules.dealt(len(names) or last.players)
    news = len(set(cards)) > 1 or cards != last.rules.dealt(last.players)
    deal = voice.sentence(voice.deal(names, cards)) if news and names and all(names) else None
    return joined([None if table.fixture else _("Deal and flip for a rematch."), deal])


def _checking(check: PileCheck) -> Json:
    if check.stage == "refused":
        return {"kind": "refused", "title": _("The piles were not checked"), "text": check.message}
    if check.stage == "asking":
        return {"kind": "asking", "title": _("The piles show another result"), "text": check.message}
    read, expected = check.progress.cards, max(check.expected, check.progress.cards)
    title = _("{read} of {cards} cards", read=read, cards=expected) if read else _("Deal the piles out again")
    return {"kind": "checking", "title": title, "text": check.progress.prompt or HOW, "share": read / expected}


def _aiming(table: LiveTable) -> Json:
    health, readiness, reasons = table.health, table.readiness, obstacles(table)
    if health.camera == "ended":
        return {"kind": "waiting", "title": _("The video has ended"), "text": _("No game was played in it.")}
    if readiness.advice and reasons:
        return {"kind": "aiming", "title": _("Not ready"), "text": readiness.advice, "link": readiness.link}
    if reasons:
        title = _("Adjust the camera") if health.advice else _("Not ready")
        return {"kind": "aiming", "title": title, "text": joined(reasons)}
    if not health.quads:
        text = _("The game starts when you flip your first cards in view of the camera.")
        return {"kind": "aiming", "idle": True, "title": _("Deal, and flip together"), "text": text}
    if not readiness.ready or _reasons(table):
        return {"kind": "aiming", "title": _("Checking the cards…"), "text": _("Leave them lying face up.")}
    return {"kind": "ready", "title": _("Go") if table.playing else _("Ready"), "text": _("The cards can be read.")}


def _in_play(state: State, table: LiveTable) -> Json:
    gentle, stopped = table.gentle, state.stopped
    if stopped and (foul := state.laid(stopped.move)) and foul.play:
        if not stopped.to_lift and not table.announcer.is_stopping:
            return {"kind": "playing", "title": _("Play on"), "text": ""}
        title = voice.halt(foul.seat and words.player(foul.seat, state.named), gentle)
        remedy = voice.lifting(state, foul.pile, stopped.to_lift, gentle) if stopped.to_lift else ""
        remedy = voice.penalty(foul.play, state) if state.rules.foul == "penalty" else remedy
        return _foul(foul, "oops" if gentle else "foul", title, remedy)
    if asked := next((laid for laid in state.questions if laid.move == table.announcer.asked), None):
        kind = "reset-question" if asked.play and asked.play.doubt == "maybe-reset" else "question"
        text = words.call(asked).why if kind == "reset-question" else _("Lift it, and the referee will look too.")
        return {"kind": kind, "title": voice.look_under(asked), "text": text, **_about(asked)}
    if (foul := _foul_at_issue(state, table.t)) and foul.play:
        title = voice.accusation(foul.play, foul.seat and words.player(foul.seat, state.named), gentle)
        kind = "oops" if gentle else "foul" if foul.play.late is None else "race"
        remedy = voice.penalty(foul.play, state) if state.rules.foul == "penalty" else ""
        return _foul(foul, kind, title, _("Take it back.") if foul in state.owed else remedy)
    if state.stall:
        title, wanted = _("Stuck") if state.stall == "said" else voice.STUCK, state.after_a_stall
        return {"kind": "tie" if wanted == "tie" else "stall", "title": title, "text": voice.AFTER_A_STALL[wanted]}
    last = next((call for call in reversed(state.calls) if isinstance(call, CardEvent | Ruling)), None)
    if isinstance(last, Ruling) and last.outcome == "legal":
        return {"kind": "ready", "title": _("The card is good"), "text": words.call(last, state.named).why}
    return {"kind": "playing", "title": _("Play on"), "text": ""}


def _foul(foul: Laid, kind: str, title: str, remedy: str) -> Json:
    assert foul.play
    return {"kind": kind, "title": title, "text": words.offence(foul.play), "remedy": remedy, **_about(foul)}


def _about(laid: Laid) -> Json:
    return {"move": laid.move, "outline": laid.near or None}


def _foul_at_issue(state: State, t: float) -> Laid | None:
    """One for which the race is not stopped: nobody has played since, or it was called a moment ago."""
    ruled_at = {call.move: call.decided for call in state.calls if isinstance(call, Ruling)}
    played_on = {seen.move for seen in state.record.observations if isinstance(seen, Whistle)}
    for foul in reversed(state.fouls):
        lying = foul in state.piles[foul.pile]
        if foul is state.cards[-1] and lying and (foul in state.owed or 0 in state.left) and state.stall != "said":
            return foul
        called_at = ruled_at.get(foul.move, foul.event.decided if foul.event and lying else -math.inf)
        if t - called_at < _CALL_SHOWN_S and foul.move not in played_on and state.rules.foul != "at-end":
            return foul
    return None
