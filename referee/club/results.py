"""Every result that people enter or correct under Club. Each function runs inside `Database.writing`."""

from collections.abc import Sequence
from dataclasses import replace

from referee.club import conflicts, names, order_of_play, undo, words
from referee.club.changes import changing
from referee.club.records import Game, Record, Result, Ruling, Share, Withdrawal, new_id, now, put_aside
from referee.club.standings import Match, Standing
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.matches import Length
from referee.messages import _, listed


def rule(store: Store, standing: Standing, match: Match, winner: str | None, score: str, confirmed: bool) -> None:
    """Enters a whole match's result, which also settles a conflict over it. No winner goes back to its games."""
    contest = standing.contest
    if winner is None:
        if match.by != "hand":
            raise RefereeError(
                _("{match} has no result entered by hand. Correct one of its games instead.", match=words.versus(match))
            )
        _save(store, "result", Ruling(contest.id, match.players, None), confirmed)
        return
    winner = _one_of(match.players, winner)
    wins = _wins(score, match.players.index(winner), len(match.players), contest.length)
    ruling = Ruling(contest.id, match.players, winner, wins, now())
    with changing(store, confirmed, "result", *match.players):
        for dispute in [each for each in conflicts.find(store) if each.is_about(contest.id, match)][-1:]:
            there = dispute.conflict.there
            conflicts.choose(store, dispute, isinstance(there, Match) and there.winner == winner != match.winner)
        old = store.stored(ruling)
        conflicts.keep(store, old)
        store.revise(replace(ruling, at=old.at) if isinstance(old, Ruling) and old.stands else ruling)


def add_game(store: Store, standing: Standing, match: Match, winner: str | None) -> None:
    """Enters one game that the referee did not see. With no winner it is a tie."""
    require_open(match)
    winner = None if winner is None else _one_of(match.players, winner)
    shares = tuple(Share(name) for name in match.players)
    _save(store, "game", Game(new_id(), now(), standing.contest.id, shares, "win" if winner else "tie", winner), True)


def count_again(store: Store, standing: Standing, match: Match, account: str | None, confirmed: bool) -> None:
    """One of the match's `accounts`, or with None the latest, changes places with what counts now."""
    if not (wanted := match.accounts.get(account or next(reversed(match.accounts), ""))):
        raise RefereeError(_("{match} has no result that was set aside.", match=words.versus(match)))
    records = [each for each in store.records(standing.contest.id) if set(each.players) == set(match.players)]
    with changing(store, confirmed, "result", *match.players):
        for result in records:
            if not isinstance(result, Withdrawal) and result.stands and result not in wanted:
                store.revise(put_aside(result, "replaced", records))
        for result in wanted:
            if isinstance(result, Ruling) and result.id:
                store.revise(replace(result, winner=None, wins=None))
                result = replace(result, id="")
                conflicts.keep(store, store.stored(result))
            store.revise(replace(result, aside=None))


def correct_game(store: Store, game: Game, result: Result, winner: str | None, confirmed: bool) -> None:
    """Sets a game's result. Setting the one that it has confirms a best guess."""
    winner = None if winner is None else _one_of(game.players, winner)
    _save(store, "game", replace(game, result=result, winner=winner, certain=True, waiting=False), confirmed)


def withdraw(store: Store, standing: Standing, name: str) -> None:
    name = standing.entrant(name)
    if standing.contest.kind == "match":
        raise RefereeError(_("Only a tournament can be withdrawn from. Enter the match's result by hand, or pause it."))
    if name not in standing.remaining:
        raise RefereeError(_("{player} has no match left to withdraw from.", player=name))
    _save(store, "withdrawal", Withdrawal(standing.contest.id, name, now()), True)


def reinstate(store: Store, standing: Standing, name: str, confirmed: bool) -> None:
    name = standing.entrant(name)
    if name not in standing.withdrawn:
        raise RefereeError(_("{player} has not withdrawn.", player=name))
    _save(store, "withdrawal", Withdrawal(standing.contest.id, name, now(), withdrawn=False), confirmed)


def play(store: Store, standing: Standing, match: Match | None, table: int) -> None:
    """Has the referee play this contest, and with `match` that one next at `table`."""
    if standing.champion:
        raise RefereeError(_("“{title}” is over. Start a new one.", title=standing.contest.title))
    if match is None:
        order_of_play.call(store, standing.contest.id)
    else:
        require_open(match)
        order_of_play.seat(store, standing, match, table)


def require_open(match: Match) -> None:
    if not match.ready:
        raise RefereeError(
            _(
                "{match} is over: {result}. Correct its result instead.",
                match=words.versus(match),
                result=words.state(match),
            )
        )


def _save(store: Store, what: undo.What, new: Record, confirmed: bool) -> None:
    with changing(store, confirmed, what, *new.players):
        store.revise(new)


def _one_of(players: Sequence[str], name: str) -> str:
    if found := names.find(name, players):
        return found
    raise RefereeError(
        _("“{name}” is not playing here. The players are {players}.", name=name, players=listed(players))
    )


def _wins(score: str, winner: int, players: int, length: Length) -> tuple[int, ...] | None:
    """Reads `2-1` or `1:2`. The highest number is the winner's, and the others follow the order of the seats."""
    if not score.strip():
        return None
    parts = score.translate(str.maketrans("-–—:,/", " " * 6)).split()
    if len(parts) != players or not all(part.isdecimal() and len(part) < 4 for part in parts):
        raise RefereeError(_("“{score}” is not a score. Give one number for each player, such as 2-1.", score=score))
    wins = [int(part) for part in parts]
    wins.insert(winner, wins.pop(wins.index(max(wins))))
    game_before = [count - (place == winner) for place, count in enumerate(wins)]
    if not length.over(wins) or length.over(game_before):
        raise RefereeError(
            _(
                "A match that is {length} cannot end {score}. Correct the score, or leave it out.",
                length=str(length),
                score=score.strip(),
            )
        )
    return tuple(wins)
