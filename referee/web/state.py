"""The table as the live page shows it: one JSON object, sent whenever it changes."""

from dataclasses import replace
from typing import Any, Literal

from referee.game import seating, words
from referee.game.own_score import own_score
from referee.game.rules import DECK_SIZE, Rules
from referee.game.state import State
from referee.live import recap, voice
from referee.live.game import Game
from referee.live.table import LiveTable
from referee.messages import _
from referee.web.banner import banner, obstacles
from referee.web.plays import game_json

Json = dict[str, Any]
_ALERT_SHOWN_S = 12.0
_HEAD_START = 6
"""The cards that pass from a child's deal to a grown-up's, until their games say how many is fair."""
_FEWEST_DEALT, _MOST_WAITING = 2, 3


def table_json(table: LiveTable) -> Json:
    """Call it with the table's lock held."""
    game, health, recording, reasons = table.game, table.health, _recording(table), obstacles(table)
    waiting, earlier = table.waiting_match, list(table.games)[:-1]
    unsettled = [each for each in earlier if recap.is_in_question(each.state) or _is_countable(each, table)]
    over = [each.id for each in table.games if not each.playing]
    return {
        "banner": banner(table),
        "game": game and _game(game, table),
        "unsettled": [_game(each, table) | {"plays": []} for each in unsettled[-_MOST_WAITING:]],
        "last_over": over[-1] if over else None,
        "evening": table.evening(),
        "next": _next(table),
        "welcome": not (table.welcomed or table.is_example or table.fixture),
        "waiting_match": waiting and voice.match_waits(waiting),
        "example": table.is_example,
        "paused": table.paused,
        "gentle": table.gentle,
        "frames": health.frames,
        "record": table.record,
        "alert": _alert(table, reasons),
        "obstacles": {"reasons": reasons, "link": table.readiness.link} if reasons and table.playing else None,
        "view": {"size": health.size_px, "quads": [[[round(v) for v in corner] for corner in q] for q in health.quads]},
        "health": {
            "source": health.source,
            "camera": health.camera,
            "fps": round(health.fps),
            "dropped": health.dropped,
            "card_px": round(health.card_px),
            "filming": recording == "now",
            "recording": recording,
        },
        "announcements": [{"id": number, **said._asdict()} for number, said in table.announcer.said],
    }


def _recording(table: LiveTable) -> Literal["now", "paused", "not-this-game", "games", "off"]:
    if not table.record or table.is_example:
        return "off"
    if table.paused:
        return "paused"
    if table.recorder.filming is None:
        return "not-this-game" if table.playing else "games"
    return "games" if table.recorder.resting else "now" if table.health.camera == "on" else "paused"


def _alert(table: LiveTable, reasons: list[str]) -> str | None:
    """Unless the page says the same elsewhere."""
    alert, health = table.alert, table.health
    if not alert or health.camera == "lost" or alert.code == "match-waits" or alert.message in reasons:
        return None
    if any(obstacle.code == alert.code for obstacle in health.obstacles):
        return None
    lasting = alert.code == "recording-stopped" and table.recorder.filming is None
    return alert.message if lasting or table.t - alert.t < _ALERT_SHOWN_S else None


def _next(table: LiveTable) -> Json:
    game, fixture = table.game, table.fixture
    rules, names = table.next_game()
    set_up = _set_up(rules, names, rules.piles or len(names) or (game.state.players if game else 2))
    seats = seating.arranged((), len(set_up["names"]))
    return {
        **set_up,
        "players": [
            {"seat": seat, "name": words.player(seat, {seat: name}), "dealt": cards, "left": cards - 1}
            for seat, name, cards in zip(seats, set_up["names"], set_up["deal"], strict=True)
        ],
        "fixture": fixture and fixture.to_json(),
        "known": table.scorer.known_players,
        "suggestion": None if table.is_example else _fair_deal(table, rules, names),
    }


def _fair_deal(table: LiveTable, rules: Rules, names: tuple[str, ...]) -> Json | None:
    """It shares out as many cards as they play with, so that short games stay short."""
    by_pace, is_child = table.scorer.suggestion, [name in table.children for name in names]
    if by_pace and by_pace.players == names:
        of_the_deck = by_pace.deal[0]
    elif sorted(is_child) == [False, True]:
        by_pace, of_the_deck = None, DECK_SIZE // 2 + (-_HEAD_START if is_child[0] else _HEAD_START)
    else:
        return None
    cards = sum(rules.dealt(2))
    first = min(max(round(of_the_deck * cards / DECK_SIZE), _FEWEST_DEALT), cards - _FEWEST_DEALT)
    deal = first, cards - first
    why = by_pace and str(replace(by_pace, deal=deal))
    return {"players": names, "deal": deal, "words": voice.sentence(voice.deal(names, deal)), "why": why}


def _set_up(rules: Rules, names: tuple[str, ...], players: int) -> Json:
    """With the fields of the `line-up` command."""
    return {
        "names": names if len(names) == players else ("",) * players,
        "deal": rules.dealt(players),
        "foul": rules.foul,
        "penalty": rules.penalty_cards,
        "stall_s": rules.stall_s,
        "stall_alarm": rules.stall_alarm,
        "ask": rules.ask,
        "same_colors": rules.same_colors,
    }


def _is_countable(game: Game, table: LiveTable) -> bool:
    """The club is asked only about the last two games."""
    entry = table.scorer.entries.get(game.id)
    followed = game in [each for each in table.games if each.begun][-2:]
    return game.origin == "video" and followed and game.state.decided and not (entry and entry.counts)


def _game(game: Game, table: LiveTable) -> Json:
    state, footage, entry = game.state, table.recorder.footage.get(game.id), table.scorer.entries.get(game.id)
    # The times are those of the video that `replay --at` would be given.
    zero_t = footage.offset_s if footage else 0.0 if game.origin == "video" else state.start.t
    pictured = state is not game.earlier  # Another viewing may have numbered its moves otherwise.
    shown = game_json(state, lambda laid: f"/cards/{game.id}-{laid.move}-{laid.pile}" if pictured else None, zero_t)
    score = table.scorer.scores.get(game.id) or (game.fixture and table.fixture)
    saved = table.books.scribe.has(game)
    return {
        **shown,
        "plays": [_gently(play) if table.gentle else play for play in shown["plays"]],
        "number": table.games.index(game) + 1,
        "recap": state.end and _recap(state),
        "checkable": game.checkable and table.health.camera == "on",
        "may_be_over": recap.may_be_over(state),
        "in_question": recap.is_in_question(state),
        "in_the_books": entry.label if entry and (game.origin == "video" or not entry.counts) else None,
        "countable": _is_countable(game, table),
        "set_up": {**_set_up(state.rules, state.names, state.players), "fixture": bool(game.fixture)},
        "kept": game.kept if footage and saved else None,
        "review": f"/games/{game.id}" if saved and state.end else None,
        "score": score and score.to_json(),
    }


def _gently(play: Json) -> Json:
    return play | {"title": _("Oops")} if play["kind"] == "foul" else play


def _recap(state: State) -> Json:
    """Its fouls and doubts are numbers of moves."""
    return {
        "fouls": [laid.move for laid in recap.fouls_passed(state)],
        "doubts": [laid.move for laid in recap.doubts_passed(state)],
        "checked": state.checked,
        "tally": _("On your table: {score}.", score=score.words()) if (score := own_score(state)) else None,
    }
