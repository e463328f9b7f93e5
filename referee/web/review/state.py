"""A past game as the review page shows it: one JSON object, sent again after every change."""

from dataclasses import asdict
from typing import Any

from referee.club.scorebook import Scorebook
from referee.errors import RefereeError
from referee.game import hindsight, words
from referee.game.corrections import Strike
from referee.game.events import Alert, End, Event, Play, Reset, Start, Takeback
from referee.game.history import History, Laid
from referee.languages.stored import recognised
from referee.messages import _, capitalised, listed, seat_name
from referee.report import findings
from referee.report.case import Case
from referee.report.explanation import explain
from referee.report.from_log import seats_of
from referee.report.result import result_of
from referee.review import cases, preview
from referee.review.correcting import Way, ways_to_count
from referee.review.past_games import PastGame
from referee.video.file import VideoFile

Json = dict[str, Any]


def review_json(game: PastGame, book: Scorebook) -> Json:
    log = game.log()
    case = Case(VideoFile(game.video), log.rules, [], [])
    cases.fill(case, game, log)
    (history,) = case.games
    hindsight.settle(history, {})
    seats, result = seats_of(log), result_of(case, history, history.end)
    try:
        entry, ways = book.entry(game.club_id) if game.club_id else None, ways_to_count(log, book)
        counted = entry and entry.label
    except RefereeError as error:  # A club that cannot be opened need not stop a review.
        counted, ways = str(error), []
    calls = [row for event in case.events if not isinstance(event, End) for row in _rows(case, history, event)]
    struck = [
        _row(said.t, "struck", _("Struck out"), said.text) for said in case.remarks if isinstance(said.word, Strike)
    ]
    return {
        "revision": game.revision,
        "has_preview": preview.has_preview(game.video),
        "offset_s": game.video_offset_s,
        "result": result.headline,
        "reasons": result.detail,
        "players_result": log.players_result and asdict(log.players_result),
        "players": [
            {"seat": seat, "place": seat_name(seat), "typed": case.names.get(seat, ""), "dealt": dealt}
            | {"name": words.player(seat, case.names)}
            for seat, dealt in zip(seats, log.rules.dealt(len(seats)), strict=True)
        ],
        "piles": [_pile(history, pile) for pile in range(history.piles)],
        "calls": sorted([*calls, *struck], key=lambda row: row["t"]),
        "can_undo": bool(log.actions),
        "counted": counted,
        "ways": [{"key": way.key, "label": _way(way, seats)} for way in ways],
    }


def _pile(history: History, pile: int) -> str:
    """Piles have no numbers on the table, so each is known by its opening card too."""
    return _(
        "{pile}, which began with {card}", pile=words.pile_name(pile), card=words.card_words(history.cards[pile].card)
    )


def _way(way: Way, seats: list[str]) -> str:
    seated = (
        _("{player} ({seat})", player=name, seat=seat_name(seat)) for name, seat in zip(way.names, seats, strict=True)
    )
    return _("{match}: {players}", match=way.match.title if way.match else _("A friendly"), players=listed(seated))


def _rows(case: Case, history: History, event: Event) -> list[Json]:
    said = explain(case, event)
    if isinstance(event, Start):
        return [
            _row(event.t, "start", said.call.title, _opening(top)) | _card(case, top) | {"notes": said.notes}
            for top in history.cards[: history.piles]
        ]
    what = recognised(event.message) if isinstance(event, Alert) else said.call.what
    row = _row(event.t, said.kind, said.call.title, what)
    row |= {"notes": [said.call.why, *said.notes], "by_players": said.by_players}
    if isinstance(event, Takeback):
        row |= {"id": f"{event.move}-{event.card}", "move": event.move}
    if isinstance(event, Play | Reset):
        row |= _card(case, history.laid_by(event))
        row["notes"] += [case.settled.get(event.move), findings.looked_again(history.laid_by(event))]
        row["may_be_reset"] = isinstance(event, Play) and event.doubt == "maybe-reset"
    return [row]


def _row(t: float, kind: str, title: str, what: str) -> Json:
    return {
        "id": f"{kind}-{t}",
        "t": t,
        "kind": kind,
        "title": title,
        "what": what,
        "notes": [],
        "quad": (),
        "filmed": True,
    }


def _opening(top: Laid) -> str:
    return capitalised(_("{card} on {pile}.", card=words.card_words(top.card), pile=words.pile_name(top.pile)))


def _card(case: Case, laid: Laid) -> Json:
    return {
        "id": f"{laid.move}-{laid.pile}",
        "move": laid.move,
        "pile": laid.pile,
        "seat": laid.seat,
        "card": laid.card and asdict(laid.card),
        "quad": laid.sighting.quad,
        "filmed": case.filmed(laid),
    }
