"""What ties a record to the club on this machine, and the club's game that follows from the two."""

from dataclasses import dataclass, field, replace
from datetime import UTC

import msgspec

from referee.club import names
from referee.club.records import SHORTEST_GAME_S, Game, Result, Share, call_of, now
from referee.club.store import Store, as_text
from referee.game.figures import figures
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.state import State
from referee.game.statements import SetResult
from referee.library.games import StoredGame


@dataclass(frozen=True)
class Place:
    """The game counts here while that `statement` stands, and for the `contest` only while these are its players."""

    contest: str | None = None
    players: tuple[str, ...] = ()
    statement: int | None = None


@dataclass
class Link:
    started: str
    """The record's. One that was deleted and made again from the same video has another."""
    places: list[Place] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    """Whom each name meant that the record has with no id, by its key."""
    players: tuple[str, ...] = ()
    derived: Game | None = None
    agreed: Game | None = None
    """The club's game when the two were last compared. `derived` is what the record gave then."""
    counted_guess: tuple[Result, int | None] | None = None
    """An uncertain result that was counted before such results had to wait, with its winner's seat."""


def link_of(store: Store, game_id: str) -> Link | None:
    row = store.db.execute("SELECT body FROM links WHERE game = ?", (game_id,)).fetchone()
    return msgspec.json.decode(row[0], type=Link) if row else None


def link_for(store: Store, game: StoredGame) -> Link:
    started = game.heading.started.astimezone(UTC).isoformat(timespec="microseconds")
    link = link_of(store, game.id)
    return link if link and link.started == started else Link(started, [Place()] * (game.heading.origin == "table"))


def save(store: Store, game_id: str, link: Link, size: int) -> None:
    """`size` is that of the log which has been followed."""
    store.db.execute("REPLACE INTO links VALUES (?, ?, ?)", (game_id, size, as_text(link)))


def sizes(store: Store) -> dict[str, int | None]:
    """None for a game that the club has changed since."""
    return dict(store.db.execute("SELECT game, size FROM links"))


def players_of(store: Store, link: Link, record: Record) -> tuple[str, ...]:
    """An id for each seat, and an empty one where it has no name."""
    set_up, roster, seats = record.set_up, store.roster, len(record.opening.piles)
    found = []
    for seat, name in enumerate(set_up.names if len(set_up.names) == seats else [""] * seats):
        if not (key := names.key(name)):
            player = ""
        elif len(set_up.player_ids) == seats and (player := set_up.player_ids[seat]):
            roster.meet(player, name)
        elif (player := link.ids.get(key, "")) not in roster:
            since = (each for each in roster.renames if link.started < each.at <= now() and names.key(each.old) == key)
            renamed = next((each.ids[0] for each in since if each.ids), None)
            player = link.ids[key] = renamed or store.enrol([name])[0]
        found.append(player)
    return tuple(found)


def derive(store: Store, link: Link, game: StoredGame) -> Game | None:
    """None unless it has named players, a place to count, and a result. A match also lists one that was abandoned."""
    ids = link.players = players_of(store, link, game.record)
    place = next((each for each in reversed(link.places) if each.statement in (None, *game.record.standing)), None)
    if not place or not all(ids) or store.roster.doubled(ids):
        return None
    state, players = game.state, tuple(map(store.roster.name, ids))
    result, winner = outcome(state)
    in_match = store.contest(place.contest) and set(map(store.roster.name, place.players)) == set(players)
    if result == "unfinished" and not (in_match and state.end):
        return None
    rows = {row.seat: row for row in figures(state.events)}
    shares = tuple(
        Share(name, dealt, max(0, rows[seat].cards), rows[seat].fouls) if seat in rows else Share(name, dealt)
        for name, seat, dealt in zip(players, state.seats, state.rules.dealt(state.players), strict=True)
    )
    seconds = round(max(laid.t for laid in state.cards) - state.start.t, 2)
    call, called = outcome(_before_rulings(state))
    return Game(
        game.id,
        link.started if game.heading.origin == "table" else now(),
        place.contest if in_match else None,
        shares,
        result,
        None if winner is None else players[winner],
        state.decided,
        seconds if seconds >= SHORTEST_GAME_S else 0.0,
        "live" if game.heading.origin == "table" else "recording",
        call_of(call, None if called is None else players[called]),
        waiting=result != "unfinished" and not state.decided and (result, winner) != link.counted_guess,
        ids=ids,
    )


def outcome(state: State) -> tuple[Result, int | None]:
    """With the winner's seat. A game that was won from no player's seat is unfinished."""
    tied = state.end and state.end.result == "tie"
    return "win" if state.winner is not None else "tie" if tied else "unfinished", state.winner


def _before_rulings(state: State) -> State:
    said = state.record.statements
    ruled = [i for i, each in state.record.standing.items() if isinstance(each, SetResult) and each.by == "club"]
    return (
        resolve(replace(state.record, statements=said[: min(ruled)]))
        if state.result_fact.by == "club" and ruled
        else state
    )
