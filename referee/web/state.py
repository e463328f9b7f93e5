"""The table as the live page shows it: one JSON object, sent whenever it changes."""

from dataclasses import asdict
from typing import Any, Literal

from referee.game import words
from referee.game.cards import Card
from referee.game.corrections import Answer, Overrule, SetCard, SetSeat
from referee.game.events import Play, Ruling, Start, Takeback
from referee.game.rules import Rules
from referee.game.seating import seats as usual_seats
from referee.live import voice
from referee.live.game import Game
from referee.live.table import LiveTable
from referee.messages import _
from referee.vision.deck import Deck
from referee.web.banner import banner, obstacles

Json = dict[str, Any]
_ALERT_SHOWN_S = 12.0


def deck_json(deck: Deck) -> Json:
    return {
        "colors": {color: deck.swatch(color) for color in deck.colors},
        "shapes": {shape: deck.outline(shape).astype(float).round(3).tolist() for shape in deck.shapes},
    }


def table_json(table: LiveTable) -> Json:
    """Call it with the table's lock held."""
    game, health, recording, reasons = table.game, table.health, _recording(table), obstacles(table)
    waiting = table.waiting_match
    return {
        "banner": banner(table),
        "game": game and _game(game, table),
        "earlier": _result(table.games[-2], table) if len(table.games) > 1 else None,
        "next": _next(table),
        "question": table.scorer.question,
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
        "announcements": [{"id": number, **said._asdict()} for number, said in table.announcements],
    }


def _recording(table: LiveTable) -> Literal["now", "paused", "not-this-game", "games", "off"]:
    if not table.record or table.is_example:
        return "off"
    if table.paused:
        return "paused"
    if table.recorder.filming is None:
        return "not-this-game" if table.playing else "games"
    return "games" if table.recorder.resting else "now" if table.health.camera == "on" else "paused"


def _alert(table: LiveTable, said_elsewhere: list[str]) -> str | None:
    alert = table.alert
    if not alert or table.health.camera == "lost" or alert.code == "match-waits" or alert.message in said_elsewhere:
        return None
    lasting = alert.code == "recording-stopped" and table.recorder.filming is None
    return alert.message if lasting or table.t - alert.t < _ALERT_SHOWN_S else None


def _next(table: LiveTable) -> Json:
    game, suggestion, fixture = table.game, table.scorer.suggestion, table.fixture
    rules, names = table.next_game()
    players = game.players if game and game.playing else rules.piles or len(names) or (game.players if game else 2)
    set_up = _set_up(rules, names, players)
    return {
        **set_up,
        "players": [
            {"seat": seat, "name": words.player(seat, {seat: name}), "left": cards - 1}
            for seat, name, cards in zip(usual_seats([], players), set_up["names"], set_up["deal"], strict=True)
        ],
        "fixture": fixture and fixture.to_json(),
        "known": table.scorer.known_players,
        "suggestion": suggestion and {"players": suggestion.players, "deal": suggestion.deal, "why": str(suggestion)},
    }


def _set_up(rules: Rules, names: tuple[str, ...], players: int) -> Json:
    """With the fields of the `set-up` command."""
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


def _result(game: Game, table: LiveTable) -> Json:
    end, entry = game.log.end, table.scorer.entries.get(game.id)
    counts = bool(entry and entry.counts)
    return {
        "id": game.id,
        "players": [
            {"seat": seat, "name": words.player(seat, game.names), "left": left}
            for seat, left in zip(game.seats, game.left, strict=True)
        ],
        "end": end and {**end.to_json(), "words": words.call(end, game.names).what},
        "in_the_books": entry.label if entry and (game.from_video or entry.overruled or not counts) else None,
        "countable": bool(game.from_video and end and end.result != "unfinished" and not counts),
    }


def _game(game: Game, table: LiveTable) -> Json:
    saved = table.recorder.saved.get(game.id)
    start = next(event for event in game.log.events if isinstance(event, Start))
    # The times are those of the video that `replay --at` would be given.
    zero_t = saved.video_offset_s if saved else start.t if game.video_began_t is None else game.video_began_t
    piles = [[_card(game, 0, index, pile.card)] for index, pile in enumerate(start.piles)]
    plays = _plays(game, piles, zero_t)
    score = table.scorer.scores.get(game.id) or (game.fixture and table.fixture)
    return {
        **_result(game, table),
        "playing": game.playing,
        "begun": game.begun,
        "piles": [pile[-1] for pile in piles],
        "plays": plays,
        "can_undo": bool(game.log.actions),
        "corrections": len(game.log.actions),
        "set_up": {**_set_up(game.log.rules, game.log.names, game.players), "fixture": bool(game.fixture)},
        "kept": saved and game.keep,
        "review": f"/games/{saved.name}" if saved and game.gathered else None,
        "score": score and score.to_json(),
    }


def _plays(game: Game, piles: list[list[Json]], zero_t: float) -> list[Json]:
    """Lays the cards on `piles` as it goes."""
    names, standing, added = game.names, game.log.standing, game.log.added
    corrected = {word.move for word in standing if isinstance(word, SetCard | SetSeat | Overrule)}
    whys: dict[int, str] = dict.fromkeys(added, _("The players added this card."))
    whys |= {event.move: words.call(event).why for event in game.log.events if isinstance(event, Ruling)}
    whys |= {word.move: _("The players said so.") for word in standing if isinstance(word, Overrule | Answer)}
    plays = []
    for event in game.card_events:
        call, pile = words.call(event, names), piles[event.pile]
        row = {"kind": call.kind, "title": call.title, "what": call.what, "why": call.why, "seat": event.seat}
        row |= {
            "who": words.player(event.seat, names),
            "clock": words.clock(event.t - zero_t) if event.t >= zero_t else "",
        }
        if isinstance(event, Takeback):
            plays.append({**pile.pop(), **row, "move": event.move})
            continue
        pile.append(_card(game, event.move, event.pile, event.card))
        beneath = pile[-2]
        if isinstance(event, Play) and event.on and asdict(event.on) != beneath["card"]:
            beneath = {**_card(game, beneath["move"], event.pile, event.on), "photo": None}
        marks = {
            "corrected": event.move in corrected,
            "added": event.move in added,
            "check": bool(getattr(event, "check", None)),
        }
        plays.append({**pile[-1], **row, **marks, "why": whys.get(event.move, call.why), "on": beneath})
        if event.move in added:
            pile[-1]["photo"] = plays[-1]["photo"] = None
    return plays


def _card(game: Game, move: int, pile: int, card: Card | None) -> Json:
    photo = f"/cards/{game.id}-{move}-{pile}"
    return {"move": move, "pile": pile, "card": card and asdict(card), "words": words.card_words(card), "photo": photo}
