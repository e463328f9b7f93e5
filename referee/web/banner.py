"""The live page's call in large type: the one thing that the players most need to know now."""

from typing import Any

from referee.game import words
from referee.game.events import CardEvent, End, Play, Ruling, Takeback
from referee.live import voice
from referee.live.game import Game
from referee.live.table import LiveTable
from referee.messages import _, joined

Json = dict[str, Any]
_CALL_SHOWN_S = 6.0


def banner(table: LiveTable) -> Json:
    game, health = table.game, table.health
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
    if game and (end := game.log.end):
        return _result(end, game, table)
    if game is None or not (game.begun or game.stalled):
        return _aiming(table)
    return _in_play(game, table)


def obstacles(table: LiveTable) -> list[str]:
    """Why no foul can be called, for as long as that is so."""
    health = table.health
    if health.camera != "on" or table.paused:
        return []
    reasons = [table.readiness.advice, *(health.advice if health.quads else ())]
    reasons += [obstacle.message for obstacle in health.obstacles]
    return list(dict.fromkeys(filter(None, reasons)))


def _result(end: End, game: Game, table: LiveTable) -> Json:
    if end.by_players:
        text = _("The players gave this result, so corrections no longer change it.")
    elif table.health.camera == "ended":
        text = _("The video has ended.")
    else:
        text = _("Deal and flip again for the next game.")
    title, why = words.result(end, game.names), words.call(end, game.names).why
    return {"kind": "end" if end.certain else "unsure", "title": title, "text": why or text}


def _aiming(table: LiveTable) -> Json:
    health, readiness = table.health, table.readiness
    if health.camera == "ended":
        return {"kind": "waiting", "title": _("The video has ended"), "text": _("No game was played in it.")}
    reasons = obstacles(table)
    if readiness.advice and reasons:
        return {"kind": "aiming", "title": _("Not ready"), "text": readiness.advice, "link": readiness.link}
    if reasons:
        return {
            "kind": "aiming",
            "title": _("Adjust the camera") if health.advice else _("Not ready"),
            "text": joined(reasons),
        }
    if not health.quads:
        text = _("Lay a card face up where the piles will be, to check the view. Then deal, and flip together.")
        return {"kind": "aiming", "title": _("Aim at the middle of the table"), "text": text}
    if not readiness.ready:
        return {"kind": "aiming", "title": _("Checking the cards…"), "text": _("Leave them lying face up.")}
    text = _("The cards can be read.")
    return {"kind": "ready", "title": _("Go") if table.playing else _("Ready"), "text": text}


def _in_play(game: Game, table: LiveTable) -> Json:
    foul, asked = _foul_at_issue(game, table.t), game.questions[-1] if game.questions else None
    if asked and not (foul and foul.t > asked.t):
        kind = "reset-question" if asked.doubt == "maybe-reset" else "question"
        text = words.call(asked).why if kind == "reset-question" else _("Lift it, and the referee will look too.")
        return {"kind": kind, "title": voice.look_under(asked), "text": text, "move": asked.move}
    if foul:
        title, text = (
            voice.accusation(foul, game, table.gentle),
            joined([voice.offence(foul), voice.remedy(foul, game)]),
        )
        kind = "oops" if table.gentle else "foul" if foul.late is None else "race"
        return {"kind": kind, "title": title, "text": text, "move": foul.move}
    if game.stalled:
        wanted = game.log.judge.tally.after_a_stall()
        title = _("Stuck") if game.stuck else _("Stuck?")
        return {"kind": "tie" if wanted == "tie" else "stall", "title": title, "text": voice.AFTER_A_STALL[wanted]}
    last = next(event for event in reversed(game.log.events) if isinstance(event, CardEvent | Ruling))
    call = words.call(last, game.names)
    if isinstance(last, Ruling) and last.outcome == "legal":
        return {"kind": "playing", "title": _("The card is good"), "text": joined([call.what, call.why])}
    lapsed = isinstance(last, Play) and last.check
    return {"kind": "playing", "title": _("Play on"), "text": "" if lapsed else call.what}


def _foul_at_issue(game: Game, t: float) -> Play | None:
    """One that is still to be taken back, or was called a moment ago."""
    events = game.log.events
    lifted = {(event.pile, event.card) for event in events if isinstance(event, Takeback)}
    just_ruled = {event.move for event in events if isinstance(event, Ruling) and t - event.decided < _CALL_SHOWN_S}
    recent = [
        foul
        for foul in game.fouls
        if foul.move in just_ruled or (t - foul.decided < _CALL_SHOWN_S and (foul.pile, foul.card) not in lifted)
    ]
    return max([*recent, *([] if game.stuck else game.owed)], key=lambda foul: foul.t, default=None)
