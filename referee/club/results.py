"""Every change that people or the referee make to a contest. Each runs inside `Database.writing`."""

import random
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from referee.club import names, order_of_play, words
from referee.club.records import Contest, Game, Kind, Record, Result, Ruling, Share, Withdrawal, new_id, now
from referee.club.standings import Match, Standing, displaced, load
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.matches import Length
from referee.messages import _, listed


class ChangesLaterRounds(RefereeError):
    """Nothing was changed. Show `changes`, and if people agree, ask again with `confirmed`."""

    def __init__(self, changes: list[str]) -> None:
        super().__init__(" ".join(["This changes later rounds.", *changes]))
        self.changes = changes


def create(
    store: Store,
    kind: Kind,
    players: Sequence[str],
    title: str = "",
    length: tuple[str, int] = ("best-of", 3),
    deal: tuple[int, ...] | None = None,
    shuffle: bool = False,
    table: int | None = None,
) -> Standing:
    """Starts a contest, which becomes the one that is refereed. With `table`, only that table plays it."""
    entrants = list(store.enrol(players))
    if shuffle:
        random.shuffle(entrants)
    today = date.today()
    usual = " v ".join(entrants) if kind == "match" else f"Tournament of {today.day} {today:%B %Y}"
    title = names.clean(title, "The title", names.LONGEST_TITLE) if title.strip() else usual
    try:
        contest = Contest(new_id(), kind, title, now(), tuple(entrants), Length(*length), deal)  # type: ignore[arg-type]
    except ValueError as error:
        raise RefereeError(str(error)) from error
    store.add(contest)
    order_of_play.call(store, contest.id, table)
    return load(store, contest.id)


def rule(store: Store, standing: Standing, match: Match, winner: str | None, score: str, confirmed: bool) -> None:
    """Enters a whole match's result, or with no winner goes back to what its games say."""
    if winner is None:
        if match.by != "hand":
            raise RefereeError(
                f"{words.versus(match)} has no result entered by hand. Correct one of its games instead."
            )
        _save(store, Ruling(standing.contest.id, match.players, None), confirmed)
        return
    winner = _one_of(match.players, winner)
    wins = _wins(score, match.players.index(winner), len(match.players), standing.contest.length)
    _save(store, Ruling(standing.contest.id, match.players, winner, wins), confirmed)


def add_game(store: Store, standing: Standing, match: Match, winner: str | None) -> None:
    """Enters one game that the referee did not see. With no winner it is a tie."""
    require_open(match)
    winner = None if winner is None else _one_of(match.players, winner)
    shares = tuple(Share(name) for name in match.players)
    store.revise(Game(new_id(), now(), standing.contest.id, shares, "win" if winner else "tie", winner))


def correct_game(store: Store, game: Game, result: Result, winner: str | None, confirmed: bool) -> None:
    """Sets a game's result. Setting the one that it has confirms a best guess."""
    winner = None if winner is None else _one_of(game.players, winner)
    _save(store, replace(game, result=result, winner=winner, certain=True), confirmed)


def withdraw(store: Store, standing: Standing, name: str) -> None:
    name = standing.entrant(name)
    if standing.contest.kind == "match":
        raise RefereeError("Only a tournament can be withdrawn from. Enter the match's result by hand, or pause it.")
    if name not in standing.remaining:
        raise RefereeError(f"{name} has no match left to withdraw from.")
    store.revise(Withdrawal(standing.contest.id, name, now()))


def reinstate(store: Store, standing: Standing, name: str, confirmed: bool) -> None:
    name = standing.entrant(name)
    if name not in standing.withdrawn:
        raise RefereeError(f"{name} has not withdrawn.")
    _save(store, Withdrawal(standing.contest.id, name, now(), withdrawn=False), confirmed)


def record(store: Store, game: Game, confirmed: bool = False) -> None:
    """Saves a refereed game, or amends the one with its id. A correction by hand stands until the call changes.

    Players who undo their last card are not asked about a later match that nobody has begun.
    """
    if old := store.game(game.id):
        game = replace(game, played_at=old.played_at)
        if (old.call, set(old.players)) == (game.call, set(game.players)):
            game = replace(game, result=old.result, winner=old.winner, certain=old.certain or game.certain)
    _save(store, game, confirmed, only_if_begun=True)


def count_recorded(store: Store, games: Sequence[Game], confirmed: bool) -> None:
    """Counts games that the same players played in a recording. Each counts in one place; again, it is amended."""
    counting = {game.id: old for game in games if (old := store.game(game.id)) and old.finished}
    contest, players = games[0].contest, games[0].players
    for old in counting.values():
        if old.contest and (old.contest, set(old.players)) != (contest, set(players)):
            title = load(store, old.contest).contest.title
            raise RefereeError(
                _(
                    "That recording already counts for {players} in “{title}”. Strike it out there first.",
                    players=listed(old.players),
                    title=title,
                )
            )
    if contest and not any(old.contest for old in counting.values()):
        require_open(load(store, contest).match_of(players))
    for game in games:
        if game.id in counting:
            record(store, game, confirmed)
        else:
            _save(store, game, confirmed)


def play(store: Store, standing: Standing, match: Match | None, table: int) -> None:
    """Has the referee play this contest, and with `match` that one next at `table`."""
    if standing.champion:
        raise RefereeError(f"“{standing.contest.title}” is over. Start a new {standing.contest.kind}.")
    if match is None:
        order_of_play.call(store, standing.contest.id)
    else:
        require_open(match)
        order_of_play.seat(store, standing, match, table)


def require_open(match: Match) -> None:
    if not match.ready:
        raise RefereeError(f"{words.versus(match)} is over: {words.state(match)}. Correct its result instead.")


def _save(store: Store, new: Record, confirmed: bool, only_if_begun: bool = False) -> None:
    old = store.stored(new)
    contests = {version.contest for version in (old, new) if version and version.contest}
    before = [load(store, contest) for contest in contests]
    store.revise(new)
    moved = [pair for standing in before for pair in displaced(standing, load(store, standing.contest.id))]
    if not confirmed and any(match.begun or not only_if_begun for match, _new in moved):
        raise ChangesLaterRounds([words.change(*pair) for pair in moved])


def _one_of(players: Sequence[str], name: str) -> str:
    if found := names.find(name, players):
        return found
    raise RefereeError(f"“{name}” is not playing here. The players are {listed(players)}.")


def _wins(score: str, winner: int, players: int, length: Length) -> tuple[int, ...] | None:
    """Reads `2-1` or `1:2`. The highest number is the winner's, and the others follow the order of the seats."""
    if not score.strip():
        return None
    parts = score.translate(str.maketrans("-–—:,/", " " * 6)).split()
    if len(parts) != players or not all(part.isdecimal() and len(part) < 4 for part in parts):
        raise RefereeError(f"“{score}” is not a score. Give one number for each player, such as 2-1.")
    wins = [int(part) for part in parts]
    wins.insert(winner, wins.pop(wins.index(max(wins))))
    game_before = [count - (place == winner) for place, count in enumerate(wins)]
    if not length.over(wins) or length.over(game_before):
        raise RefereeError(f"A match that is {length} cannot end {score.strip()}. Correct the score, or leave it out.")
    return tuple(wins)
