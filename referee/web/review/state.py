"""A past game as the review page shows it: one JSON object, sent again after every change."""

from functools import partial

from referee import books
from referee.errors import RefereeError
from referee.game import words
from referee.game.events import Alert, CardEvent, Stall
from referee.game.own_score import own_score
from referee.game.state import Laid, State
from referee.game.statements import Strike
from referee.library.games import StoredGame
from referee.messages import _, listed, seat_name
from referee.report.case import Game
from referee.report.explanation import explain, in_words, remarks
from referee.report.result import deal_is_in_doubt, result_of
from referee.review import preview
from referee.web.plays import Json, game_json

_SURELY_MATCHING = 0.8
_LOST_FOOTAGE = ("cut-short", "damaged", "recording-stopped")


def review_json(stored: StoredGame) -> Json:
    game, video = Game.stored(stored), stored.video
    state, photo = game.state, partial(_photo, stored.id, bool(video))
    shared, result, score = game_json(state, photo, 0.0), result_of(game, state.end), own_score(state)
    cards = [event for event in state.events if isinstance(event, CardEvent)]
    rows = [
        *(row | _opening(game, laid) for row, laid in zip(shared.pop("openings"), state.cards, strict=False)),
        *(row | _play(game, event) for row, event in zip(shared.pop("plays"), cards, strict=True)),
        *(_row(e.t, words.call(e)) for e in state.events if isinstance(e, Alert | Stall)),
        *(
            _row(remark.t or 0.0, words.Call("start", _("Struck out"), remark.text))
            for remark in remarks(game)
            if isinstance(remark.said, Strike) and remark.t is not None
        ),
    ]
    undoable = state.record.undoable
    alerts = [event.message for event in state.events if isinstance(event, Alert) and event.code in _LOST_FOOTAGE]
    return {
        **shared,
        **_in_the_club(stored, state),
        "rows": sorted(rows, key=lambda row: row["t"]),
        "has_video": bool(video),
        "has_preview": bool(video and preview.has_preview(video)),
        "offset_s": game.offset_s,
        "result": result.headline,
        "reasons": result.detail,
        "warnings": list(dict.fromkeys(alerts)),
        "likely_deal": _likely_deal(state) if deal_is_in_doubt(state) else None,
        "undoes": None if undoable is None else in_words(game, state.record.standing[undoable]),
        "score": score and _("On your table: {score}.", score=score.words()),
    }


def _in_the_club(stored: StoredGame, state: State) -> Json:
    try:
        entry, ways = books.entry(stored.id), books.ways_to_count(state)
    except RefereeError as error:  # A club that cannot be opened need not stop a review.
        return {"counted": str(error), "ways": []}
    return {
        "counted": entry and entry.label,
        "ways": [{"key": way.key, "label": _way(way, state.seats)} for way in ways],
    }


def _way(way: books.Way, seats: tuple[str, ...]) -> str:
    seated = (
        _("{player} ({seat})", player=name, seat=seat_name(seat)) for name, seat in zip(way.names, seats, strict=True)
    )
    return _("{match}: {players}", match=way.match.title if way.match else _("A friendly"), players=listed(seated))


def _likely_deal(state: State) -> int:
    """An even deal by which whoever laid most went out."""
    return max(2, *(dealt - left for dealt, left in zip(state.rules.dealt(state.players), state.left, strict=True)))


def _photo(game_id: str, filmed: bool, laid: Laid) -> str | None:
    seen = laid.sighting
    numbers = ",".join(f"{number:.1f}" for corner in seen.quad for number in corner)
    return f"/games/{game_id}/card?at={seen.seen_at:.4f},{numbers}" if filmed and seen.seen_at >= 0 else None


def _row(t: float, call: words.Call) -> Json:
    return {"id": f"{call.kind}-{t}", "t": t, "clock": words.clock(t), **call._asdict(), "notes": []}


def _opening(game: Game, laid: Laid) -> Json:
    return _row(laid.t, words.call(laid)) | _seen(laid) | {"notes": words.grounds(laid)}


def _play(game: Game, event: CardEvent) -> Json:
    said, laid = explain(game, event), game.state.laid(event.move)
    if not laid or event.event == "takeback":
        return {"id": f"{event.move}-{event.card}", "notes": []}
    mark = _("Corrected") if said.by_people else _("Hindsight") if said.hindsight else None
    about = {"kind": said.kind, "notes": said.notes, "mark": mark, "matters": _matters(laid)}
    return {**said.call._asdict(), **_seen(laid), **about}


def _seen(laid: Laid) -> Json:
    seen = laid.sighting
    return {
        "id": f"{laid.move}-{laid.pile}",
        "quad": seen.quad,
        "near": laid.near,
        "seen_t": seen.seen_at if seen.quad else None,
    }


def _matters(laid: Laid) -> bool:
    """It has no verdict and may be a foul, or is a foul that nobody is named for."""
    if not (laid.play and laid.play.doubt):
        return laid.is_foul and not laid.seat
    return bool(laid.play.check) or laid.belief.chances(laid.on)[0] < _SURELY_MATCHING
