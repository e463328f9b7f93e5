"""The games that players' histories are made of: those that were stored, brought into line with whole results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.club.records import Contest, Game, Record, Ruling, Share, Withdrawal
from referee.club.store import Store
from referee.game.matches import MOST_GAMES, score


def official_games(store: Store, player: str | None = None) -> list[Game]:
    """The finished games, oldest first.

    A game that was played stays, even if its players are no longer drawn together. What was only typed into a contest
    goes when that is removed.
    """
    books = store.books()
    records: dict[str | None, list[Record]] = {}
    for record in books.records:
        records.setdefault(record.contest, []).append(record)
    games = [game for game in records.get(None, []) if isinstance(game, Game) and game.finished]
    for contest in books.contests:
        games += official_in(contest, records.get(contest.id, []))
    return sorted((game for game in games if player in (None, *game.players)), key=lambda game: game.played_at)


def official_in(contest: Contest, records: Sequence[Record]) -> list[Game]:
    meetings: dict[object, list[Game]] = {}
    for result in sorted(records, key=lambda record: isinstance(record, Ruling)):
        if isinstance(result, Withdrawal) or not result.finished or result.aside == "replaced":
            continue
        alone = isinstance(result, Ruling) and len(result.account) == 1 and result.id
        meeting = frozenset(result.players), result.aside and (result.account, alone)
        games = meetings.get(meeting, [])
        meetings[meeting] = [*games, result] if isinstance(result, Game) else _as_ruled(contest, result, games)
    return [game for games in meetings.values() for game in games if not (contest.removed and game.source == "hand")]


def _as_ruled(contest: Contest, ruling: Ruling, games: list[Game]) -> list[Game]:
    """Games that the score has no room for go to a player who lacks one, or are left out. Missing ones are added."""
    owed, kept, spare = _wins(contest, ruling, games), [], []
    for game in games:
        if game.winner is None:
            kept.append(game)
        elif owed[game.winner] > 0:
            owed[game.winner] -= 1
            kept.append(replace(game, certain=True))
        else:
            spare.append(game)
    lacking = list(owed.elements())
    kept += [replace(game, winner=winner, certain=True) for game, winner in zip(spare, lacking, strict=False)]
    at = ruling.at or max((game.played_at for game in games), default=contest.created_at)
    shares = tuple(map(Share, ruling.players))
    return kept + [Game("", at, contest.id, shares, "win", name, aside=ruling.aside) for name in lacking[len(spare) :]]


def _wins(contest: Contest, ruling: Ruling, games: list[Game]) -> Counter[str]:
    """Without a score, the games stand as far as they can, and the winner has the fewest that win the match."""
    players, length = ruling.players, contest.length
    if ruling.wins:
        return Counter({name: min(wins, MOST_GAMES) for name, wins in zip(players, ruling.wins, strict=True)})
    so_far = score(length, players, (game.winner for game in games))
    wins, winner = list(so_far.wins), players.index(ruling.winner)
    if so_far.winner:
        seen = players.index(so_far.winner)
        wins[winner], wins[seen] = wins[seen], wins[winner]
    else:
        wins[winner] = max(wins[winner], length.games // 2 + 1, *(n + 1 for at, n in enumerate(wins) if at != winner))
    return Counter(dict(zip(players, wins, strict=True)))
