"""Each player's record over all their games, and the deal that their paces suggest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.club import names
from referee.club.official import official_games
from referee.club.records import Game, Share
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.balance import even_deal
from referee.messages import _, joined, ngettext

RECENT_GAMES = 10
"""How many games a suggestion looks back, since players improve."""
ENOUGH_MEETINGS = 3
_FEWEST_CARDS = 10
"""A game in which fewer were seen says little about pace."""
_UNSEEN_CARDS = 3
"""A win with more cards than this unaccounted for was not watched from the deal, so its time means nothing."""


@dataclass(frozen=True)
class History:
    """`pace` is cards got rid of in a minute. It, `fouls` and `fastest_win_s` come from refereed games only."""

    name: str
    games: int
    wins: int
    ties: int
    fouls: int
    pace: float | None
    fastest_win_s: float | None


@dataclass(frozen=True)
class Suggestion:
    players: tuple[str, str]
    deal: tuple[int, int]
    paces: tuple[float, float]
    games: int
    """The fewer of the two players' games that it rests on."""

    def __str__(self) -> str:
        deal = ngettext(
            "Deal {one} cards to {first} and {other} to {second}."
            " They play {first_pace:.0f} and {second_pace:.0f} cards a minute, going by {n} game.",
            "Deal {one} cards to {first} and {other} to {second}."
            " They play {first_pace:.0f} and {second_pace:.0f} cards a minute, going by {n} games.",
            self.games,
            first=self.players[0],
            second=self.players[1],
            one=self.deal[0],
            other=self.deal[1],
            first_pace=self.paces[0],
            second_pace=self.paces[1],
        )
        return joined([deal, _("That is a rough guess as yet.") if self.games < ENOUGH_MEETINGS else None])


def share_of(game: Game, name: str) -> Share:
    return game.shares[game.players.index(name)]


def pace(games: Iterable[Game], name: str) -> float | None:
    timed = [game for game in games if _timed(game)]
    cards = sum(share_of(game, name).cards for game in timed)
    return 60 * cards / sum(game.seconds for game in timed) if cards else None


def history(name: str, games: Iterable[Game]) -> History:
    played = [game for game in games if game.finished and name in game.players]
    won = [game for game in played if game.winner == name]
    whole = [game for game in won if _timed(game) and game.certain and _unseen(share_of(game, name)) <= _UNSEEN_CARDS]
    return History(
        name,
        games=len(played),
        wins=len(won),
        ties=sum(game.result == "tie" for game in played),
        fouls=sum(share_of(game, name).fouls for game in played),
        pace=pace(played, name),
        fastest_win_s=min((game.seconds for game in whole), default=None),
    )


def everyone(store: Store) -> list[History]:
    """The most wins first. Someone who was only ever in a contest that has been removed is left out."""
    games: dict[str, list[Game]] = {name: [] for contest in store.contests() for name in contest.players}
    for game in official_games(store):
        for name in game.players:
            games.setdefault(name, []).append(game)
    histories = (history(name, theirs) for name, theirs in games.items())
    return sorted(histories, key=lambda each: (-each.wins, -each.games, names.key(each.name)))


def known(store: Store, name: str) -> str:
    if found := store.roster.find(name):
        return found
    raise RefereeError(
        _("Nobody called “{name}” has played here. Check the spelling against the list of players.", name=name)
    )


def suggest(store: Store, players: Sequence[str]) -> Suggestion:
    """Goes by their games against each other once there are enough, since an opponent changes one's pace."""
    if len(players) != 2:
        raise RefereeError(_("A deal is suggested for two players. Give two names."))
    first, second = (known(store, name) for name in names.distinct(players))
    timed = [game for game in official_games(store) if _timed(game) and len(game.shares) == 2]
    own = [[game for game in timed if name in game.players] for name in (first, second)]
    meetings = [game for game in own[0] if second in game.players]
    recent = [(meetings if len(meetings) >= ENOUGH_MEETINGS else games)[-RECENT_GAMES:] for games in own]
    one, other = pace(recent[0], first), pace(recent[1], second)
    if one is None or other is None:
        name = first if one is None else second
        raise RefereeError(
            _("{player} has no refereed two-player game yet, so their pace is unknown. Play one first.", player=name)
        )
    return Suggestion((first, second), even_deal(one, other), (one, other), min(map(len, recent)))


def _timed(game: Game) -> bool:
    return game.finished and game.seconds > 0 and sum(share.cards for share in game.shares) >= _FEWEST_CARDS


def _unseen(share: Share) -> int:
    return share.dealt - 1 - share.cards
