"""The table as the live page shows it: one JSON object, sent whenever it changes."""

from dataclasses import asdict
from typing import Any

from referee.game import words
from referee.game.cards import Card
from referee.game.corrections import Overrule, SetCard, SetSeat
from referee.game.events import CardEvent, Play, Start, Takeback
from referee.game.seating import seats as usual_seats
from referee.live import voice
from referee.live.game import Game
from referee.live.table import LiveTable
from referee.vision.deck import Deck

Json = dict[str, Any]
_FOUL_SHOWN_S = 6.0
_ALERT_SHOWN_S = 12.0


def deck_json(deck: Deck) -> Json:
    return {
        "colors": {color: deck.swatch(color) for color in deck.colors},
        "shapes": {shape: deck.outline(shape).astype(float).round(3).tolist() for shape in deck.shapes},
    }


def table_json(table: LiveTable) -> Json:
    """Call it with the table's lock held."""
    game, scorer, health = table.game, table.scorer, table.health
    rules, names = table.next_game()
    players = game.players if game and game.playing else rules.piles or len(names) or (game.players if game else 2)
    names = names if len(names) == players else ("",) * players
    alert, suggestion, filming = table.alert, scorer.suggestion, table.recorder.filming is not None
    lasting = alert and (table.t - alert.t < _ALERT_SHOWN_S or alert.code == "recording-stopped" and not filming)
    return {
        "banner": _banner(table),
        "game": game and _game(game, table),
        "earlier": _result(table.games[-2]) if len(table.games) > 1 else None,
        "next": {
            "players": [
                {"seat": seat, "name": words.player(seat, {seat: name}), "left": cards - 1}
                for seat, name, cards in zip(usual_seats([], players), names, rules.dealt(players), strict=True)
            ],
            "names": names,
            "deal": rules.dealt(players),
            "foul": rules.foul,
            "penalty": rules.penalty_cards,
            "fixture": scorer.fixture and scorer.fixture.to_json(),
            "known": scorer.known_players,
            "suggestion": suggestion
            and {"players": suggestion.players, "deal": suggestion.deal, "why": str(suggestion)},
        },
        "question": scorer.question,
        "paused": table.paused,
        "frames": health.frames,
        "record": table.record,
        "alert": alert.message if alert and lasting and health.camera != "lost" else None,
        "view": {"size": health.size_px, "quads": [[[round(v) for v in corner] for corner in q] for q in health.quads]},
        "health": {
            "source": health.source,
            "camera": health.camera,
            "fps": round(health.fps),
            "dropped": health.dropped,
            "card_px": round(health.card_px),
            "filming": filming,
        },
        "announcements": [{"id": number, **said._asdict()} for number, said in table.announcements],
    }


def _banner(table: LiveTable) -> Json:
    """The one thing that the players most need to know now."""
    game, health = table.game, table.health
    if health.camera == "waiting":
        return {"kind": "waiting", "title": "Waiting for a picture", "text": f"Connecting to {health.source}…"}
    if health.camera == "lost":
        text = f"Trying to reconnect to {health.source}. The game is kept."
        return {"kind": "lost", "title": "Camera lost", "text": text}
    if table.paused:
        return {"kind": "paused", "title": "Paused", "text": "Nothing is judged or recorded."}
    if game and (end := game.log.end):
        call = words.call(end, game.names)
        more = "The video has ended." if health.camera == "ended" else "Deal and flip again for the next game."
        kind = "end" if end.certain else "unsure"
        return {"kind": kind, "title": call.what.rstrip("."), "text": call.why or more}
    if game is None or not (game.begun or game.stalled):
        return _aiming(table)
    if foul := _foul_at_issue(game, table.t):
        title, text = voice.accusation(foul, game), f"{voice.offence(foul)}. {voice.remedy(foul, game)}"
        return {"kind": "foul" if foul.late is None else "race", "title": title, "text": text, "move": foul.move}
    if game.stalled:
        wanted = game.log.judge.tally.after_a_stall()
        title = "Stuck" if game.stuck else "Stuck?"
        return {"kind": "tie" if wanted == "tie" else "stall", "title": title, "text": voice.AFTER_A_STALL[wanted]}
    last = next(event for event in reversed(game.log.events) if isinstance(event, CardEvent))
    return {"kind": "playing", "title": "Play on", "text": words.call(last, game.names).what}


def _aiming(table: LiveTable) -> Json:
    health = table.health
    if health.camera == "ended":
        return {"kind": "waiting", "title": "The video has ended", "text": "No game was played in it."}
    if not health.quads:
        text = "Lay a card face up where the piles will be, to check the view. Then deal, and flip together."
        return {"kind": "aiming", "title": "Aim at the middle of the table", "text": text}
    if health.advice:
        return {"kind": "aiming", "title": "Adjust the camera", "text": " ".join(health.advice)}
    text = "The cards are large and sharp enough."
    return {"kind": "ready", "title": "Go" if table.playing else "Ready", "text": text}


def _foul_at_issue(game: Game, t: float) -> Play | None:
    lifted = {(event.pile, event.card) for event in game.log.events if isinstance(event, Takeback)}
    recent = [f for f in game.fouls if t - f.decided < _FOUL_SHOWN_S and (f.pile, f.card) not in lifted]
    return max([*recent, *([] if game.stuck else game.owed)], key=lambda foul: foul.move, default=None)


def _result(game: Game) -> Json:
    end = game.log.end
    return {
        "id": game.id,
        "players": [
            {"seat": seat, "name": words.player(seat, game.names), "left": left}
            for seat, left in zip(game.seats, game.left, strict=True)
        ],
        "end": end and {**end.to_json(), "words": words.call(end, game.names).what},
    }


def _game(game: Game, table: LiveTable) -> Json:
    names, standing = game.names, game.log.standing
    corrected = {word.move for word in standing if isinstance(word, SetCard | SetSeat | Overrule)}
    overruled = {word.move for word in standing if isinstance(word, Overrule)}
    start = next(event for event in game.log.events if isinstance(event, Start))
    piles = [[_card(game, 0, index, pile.card)] for index, pile in enumerate(start.piles)]
    plays = []
    for event in sorted((e for e in game.log.events if isinstance(e, CardEvent)), key=lambda event: event.move):
        call, pile = words.call(event, names), piles[event.pile]
        row = {"kind": call.kind, "title": call.title, "what": call.what, "why": call.why, "seat": event.seat}
        row |= {"who": words.player(event.seat, names), "clock": words.clock(event.t - start.t, 0)}
        if isinstance(event, Takeback):
            plays.append({**pile.pop(), **row, "move": event.move})
        else:
            pile.append(_card(game, event.move, event.pile, event.card))
            if event.move in overruled:
                row["why"] = "The players said so."
            plays.append({**pile[-1], **row, "on": pile[-2], "corrected": event.move in corrected})
    saved = table.recorder.saved.get(game.id)
    score = table.scorer.scores.get(game.id) or (game.fixture and table.scorer.fixture)
    return {
        **_result(game),
        "playing": game.playing,
        "begun": game.begun,
        "piles": [pile[-1] for pile in piles],
        "plays": plays,
        "can_undo": bool(standing),
        "kept": saved and game.keep,
        "score": score and score.to_json(),
    }


def _card(game: Game, move: int, pile: int, card: Card | None) -> Json:
    photo = f"/cards/{game.id}-{move}-{pile}"
    return {"move": move, "pile": pile, "card": card and asdict(card), "words": words.card_words(card), "photo": photo}
