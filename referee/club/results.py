"""Every result that people or the referee enter or correct. Each function runs inside `Database.writing`."""

from collections.abc import Sequence
from dataclasses import replace

from referee.club import conflicts, names, order_of_play, words
from referee.club.later_rounds import changing
from referee.club.records import Aside, Game, Record, Result, Ruling, Share, Withdrawal, new_id, now
from referee.club.standings import Match, Standing, load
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
        _save(store, Ruling(contest.id, match.players, None), confirmed)
        return
    winner = _one_of(match.players, winner)
    wins = _wins(score, match.players.index(winner), len(match.players), contest.length)
    disputes = [each for each in conflicts.find(store) if each.is_about(contest.id, match)][-1:]
    with changing(store, contest.id, *(other for each in disputes for other in each.contests), confirmed=confirmed):
        for dispute in disputes:
            there = dispute.conflict.there
            conflicts.choose(store, dispute, isinstance(there, Match) and there.winner == winner != match.winner)
        store.revise(Ruling(contest.id, match.players, winner, wins))


def add_game(store: Store, standing: Standing, match: Match, winner: str | None) -> None:
    """Enters one game that the referee did not see. With no winner it is a tie."""
    require_open(match)
    winner = None if winner is None else _one_of(match.players, winner)
    shares = tuple(Share(name) for name in match.players)
    _save(store, Game(new_id(), now(), standing.contest.id, shares, "win" if winner else "tie", winner), True)


def count_again(store: Store, standing: Standing, match: Match, why: Aside | None, confirmed: bool) -> None:
    """Brings back the results of a match that were set aside for this reason. None takes any one reason."""
    why = why or min((result.aside for result in match.set_aside if result.aside), default=None)
    if not (results := [result for result in match.set_aside if result.aside == why]):
        raise RefereeError(_("{match} has no result that was set aside.", match=words.versus(match)))
    if match.by == "hand" and not any(isinstance(result, Ruling) for result in results):
        raise RefereeError(_("The result entered by hand outranks those games. Remove it first."))
    with changing(store, standing.contest.id, confirmed=confirmed):
        for result in results:
            store.revise(replace(result, aside=None))


def correct_game(store: Store, game: Game, result: Result, winner: str | None, confirmed: bool) -> None:
    """Sets a game's result. Setting the one that it has confirms a best guess."""
    winner = None if winner is None else _one_of(game.players, winner)
    _save(store, replace(game, result=result, winner=winner, certain=True), confirmed)


def withdraw(store: Store, standing: Standing, name: str) -> None:
    name = standing.entrant(name)
    if standing.contest.kind == "match":
        raise RefereeError(_("Only a tournament can be withdrawn from. Enter the match's result by hand, or pause it."))
    if name not in standing.remaining:
        raise RefereeError(_("{player} has no match left to withdraw from.", player=name))
    _save(store, Withdrawal(standing.contest.id, name, now()), True)


def reinstate(store: Store, standing: Standing, name: str, confirmed: bool) -> None:
    name = standing.entrant(name)
    if name not in standing.withdrawn:
        raise RefereeError(_("{player} has not withdrawn.", player=name))
    _save(store, Withdrawal(standing.contest.id, name, now(), withdrawn=False), confirmed)


def record(store: Store, game: Game, confirmed: bool = False) -> None:
    """Saves a refereed game, or amends the one with its id. A correction by hand stands until the call changes.

    Players who undo their last card are not asked about a later match that nobody has begun.
    """
    if old := store.game(game.id):
        same_match = (old.contest, set(old.players)) == (game.contest, set(game.players))
        game = replace(game, played_at=old.played_at, aside=old.aside if same_match else None)
        if (old.call, set(old.players)) == (game.call, set(game.players)):
            game = replace(game, result=old.result, winner=old.winner, certain=old.certain or game.certain)
    _save(store, game, confirmed, only_if_begun=True)


def count_recorded(store: Store, games: Sequence[Game], confirmed: bool) -> None:
    """Counts games that the same players played in a recording. Each counts in one place; again, it is amended."""
    counting = {game.id: old for game in games if (old := store.game(game.id)) and _counts(store, old)}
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


def _counts(store: Store, game: Game) -> bool:
    return game.stands and not (game.contest and load(store, game.contest).contest.removed)


def _save(store: Store, new: Record, confirmed: bool, only_if_begun: bool = False) -> None:
    was_in = old.contest if isinstance(new, Game) and (old := store.game(new.id)) else None
    with changing(store, was_in, new.contest, confirmed=confirmed, only_if_begun=only_if_begun):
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
