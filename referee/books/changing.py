"""The one door through which what people say of a game reaches its record and the club.

The two cannot be written at once. So each notes how it last found the other, and whichever has moved since is followed:
after every change, and at each start.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from referee.books import links
from referee.books.fixtures import Fixture, fixture_of
from referee.books.links import Link, Place
from referee.club import names, results, undo
from referee.club.changes import NeedsConfirmation, changing
from referee.club.database import Database
from referee.club.records import Game, now
from referee.club.standings import load
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game import statements, words
from referee.game.rules import Rules
from referee.game.state import State
from referee.game.statements import SetResult, SetUp, Statement, Undo
from referee.library import games
from referee.library.games import StoredGame
from referee.messages import _, listed


def change(
    game_id: str, said: Statement | Callable[[StoredGame], Statement | None], confirmed: bool = False
) -> StoredGame:
    """Raises NeedsConfirmation, with nothing changed, if it would overturn a winner, a match or a history."""
    with games.locked():
        before = _synced(games.load(game_id))
        if (statement := said(before) if callable(said) else said) is None:
            return before
        with Database().writing() as store:
            link = links.link_for(store, before)
            if isinstance(statement, SetUp):
                statement = _identified(store, link, statement)
            after = _plus(before, statement)
            _tell_club(store, link, after, confirmed)
            if not confirmed:
                _ask(named_in(store, before.state, link), named_in(store, after.state, link))
            _save(store, link, after, [statement])
        return after


def count(
    game_id: str,
    players: Sequence[str],
    match: Fixture | None = None,
    by: statements.Place = "review",
    confirmed: bool = False,
    rules: Rules | None = None,
) -> StoredGame:
    """Counts a video's game, for a match or as a friendly. `players` are names, in the order of the deal.

    It counts in one place only. Counting it again there amends it. A result that is not certain waits there.
    """
    with games.locked():
        game = _synced(games.load(game_id))
        with Database().writing() as store:
            link, old, rules = links.link_for(store, game), store.game(game_id), rules or game.state.rules
            if len(players) != game.state.players:
                raise RefereeError(_("Give every player a name first, so that the game can be counted for them."))
            ids = store.enrol(players)
            players, contest = tuple(map(store.roster.name, ids)), match.contest if match else None
            was_in = store.contest(old.contest) if old else None
            counts = bool(old and old.result in ("win", "tie") and not old.aside and not (was_in and was_in.removed))
            if old and counts and was_in and (was_in.id, set(old.players)) != (contest, set(players)):
                raise RefereeError(
                    _(
                        "That recording already counts for {players} in “{title}”. Strike it out there first.",
                        players=listed(old.players),
                        title=was_in.title,
                    )
                )
            if contest and not (counts and was_in):
                standing = load(store, contest)
                results.require_open(seated := standing.match_of(players))
                if (deal := standing.contest.deal) and not rules.deal:
                    rules = replace(rules, deal=tuple(deal[seated.players.index(name)] for name in players))
            link.places = [*link.places * counts, Place(contest, ids, len(game.record.statements))]
            after = _plus(game, set_up := SetUp(game.record.last_t, rules, players, ids, by=by))
            if links.outcome(after.state)[0] == "unfinished":
                raise RefereeError(_("That game has no result, so it cannot be counted. Set its result first."))
            _tell_club(store, link, after, confirmed or not (counts and was_in), anew=not counts)
            _save(store, link, after, [set_up])
        return after


def sync(game_id: str, fixture: Fixture | None = None) -> Fixture | None:
    """Brings the record and the club level, and gives the game's match as it now stands.

    A table gives the `fixture` that its game is played for.
    """
    with games.locked():
        _synced(games.load(game_id), fixture)
    with Database().reading() as store:
        return fixture_of(store, game_id)


def check() -> None:
    """For each start. It mends what a kill between the two writes left, and passes over a log that is damaged."""
    if not (ids := games.ids()):
        return
    with Database().reading() as store:
        followed = links.sizes(store)
    for game_id in ids:
        with suppress(RefereeError, OSError):
            if followed.get(game_id) != _size(game_id):
                sync(game_id)


@contextmanager
def writing() -> Iterator[Store]:
    """A transaction for a change under Club. A ruling on a refereed game then becomes a statement in its record."""
    with games.locked():
        with Database().writing() as store:
            yield store
        for game in (new or old for old, new in store.changed().values()):
            with suppress(RefereeError):  # The change is saved, and the next start tries the record again.
                if isinstance(game, Game) and games.exists(game.id):
                    sync(game.id)


def named_in(store: Store, state: State, link: Link) -> State:
    ids = links.players_of(store, link, state.record)
    return replace(state, names=tuple(player and store.roster.name(player) for player in ids), player_ids=ids)


def _synced(game: StoredGame, fixture: Fixture | None = None) -> StoredGame:
    with Database().writing() as store:
        link, ours = links.link_for(store, game), store.game(game.id)
        if fixture and not (ours and ours.contest):
            link.places = [Place(fixture.contest, fixture.ids)]
            link.ids = dict(zip(map(names.key, fixture.players), fixture.ids, strict=True)) | link.ids
        said = _hear_club(store, link, game)
        game = _plus(game, *said)
        _tell_club(store, link, game, True)
        _save(store, link, game, said)
    return game


def _hear_club(store: Store, link: Link, game: StoredGame) -> list[Statement]:
    """What the record must be told, if the club's game was changed under Club or came from elsewhere."""
    ours, agreed = store.game(game.id), link.agreed and store.roster.named(link.agreed)
    if _gist(ours) == _gist(agreed):
        return []
    if (
        ours is None
        or ours.retracted
        or (ours.result == "unfinished" and not agreed)
        or len(ours.players) != game.state.players
    ):
        link.places, link.derived, link.agreed = link.places * (game.heading.origin == "table"), None, ours
        return []
    said: list[Statement] = []
    t, rules, dealt = game.record.last_t, game.state.rules, tuple(share.dealt for share in ours.shares)
    if agreed is None or (agreed.contest, agreed.players) != (ours.contest, ours.players):
        link.places = [Place(ours.contest, ours.ids)]
        if agreed is None and not rules.deal and dealt != rules.dealt(len(dealt)):
            with suppress(ValueError):
                rules = replace(rules, deal=dealt)
        if (rules, ours.players) != (game.state.rules, named_in(store, game.state, link).names):
            said.append(SetUp(t, rules, ours.players, ours.ids, by="club"))
    game, winner = _plus(game, *said), ours.players.index(ours.winner) if ours.winner else None
    if game.state.playing and game.heading.origin == "video" and agreed is None:
        return said  # It is still being watched.
    if ours.finished and not ours.certain:
        link.counted_guess = ours.result, winner

    def agrees(state: State) -> bool:
        return links.outcome(state) == (ours.result, winner) and (
            ours.result == "unfinished" or state.decided == ours.certain
        )

    if ours.result != "void" and not agrees(game.state):
        rulings = [i for i, each in game.record.standing.items() if isinstance(each, SetResult) and each.by == "club"]
        if rulings and agrees(_plus(game, back := Undo(t, rulings[-1], by="club")).state):
            said.append(back)
        elif ours.certain or (ours.finished and links.outcome(game.state) != (ours.result, winner)):
            said.append(SetResult(t, ours.result, None if winner is None else game.state.seats[winner], by="club"))
        game = _plus(game, *(each for each in said if not isinstance(each, SetUp)))
    link.derived, link.agreed = links.derive(store, link, game), ours
    return said


def _tell_club(store: Store, link: Link, game: StoredGame, confirmed: bool, anew: bool = False) -> None:
    """Whatever of the record has changed goes to the club. A game that was struck out or set aside there stays so."""
    was, new = link.derived and store.roster.named(link.derived), links.derive(store, link, game)
    if new == was and not anew:
        return
    link.derived, old = new, store.game(game.id)
    if new is None:
        new = old and old.retraction()
    elif old and anew:
        new = replace(new, played_at=now())
    elif old:
        new = replace(new, played_at=old.played_at)
        if old.contest == new.contest:
            new = replace(new, aside=old.aside, account=old.account)
        if old.result == "void" or (_gist(was) == _gist(new) and old.players == new.players):
            new = replace(new, result=old.result, winner=old.winner, certain=old.certain, waiting=old.waiting)
    if new and not (old and old.result == "void" and new.result == "unfinished"):
        with changing(store, confirmed):
            # With no mark, one that is made again after the club's file was lost gives way to any export of it.
            (store.put if old is None and new.source == "live" and not new.contest else store.revise)(new)
            if isinstance(next(reversed(game.record.statements), None), Undo | statements.Redo):
                undo.bring_back_with(store, new)
    link.agreed = store.game(game.id)


def _gist(game: Game | None) -> object:
    return game and (game.contest, game.players, game.result, game.winner, game.certain, game.waiting)


def _identified(store: Store, link: Link, set_up: SetUp) -> SetUp:
    """A name that this game began with still means that player, if nobody has taken it since they were renamed."""
    given = names.distinct(filter(names.key, set_up.names))
    former = {name: None if store.roster.ids(name) else link.ids.get(names.key(name)) for name in given}
    ids = iter([former[name] or store.enrol([name])[0] for name in given])
    return replace(set_up, player_ids=tuple(next(ids) if names.key(name) else "" for name in set_up.names))


def _ask(before: State, after: State) -> None:
    """For a game that the club does not count."""
    if not before.end or not before.decided:
        return
    name = "" if before.winner is None else before.names[before.winner]
    if after.decided and links.outcome(before) == links.outcome(after) and name in ("", after.names[after.winner or 0]):
        return
    now = words.result(after.end, after.named) if after.end else _("No result")
    line = _("Before: {old}. Now: {new}.", old=words.result(before.end, before.named), new=now)
    raise NeedsConfirmation(_("This changes a result."), [line], far_reaching=False)


def _plus(game: StoredGame, *said: Statement) -> StoredGame:
    return replace(game, record=game.record.plus(*said)) if said else game


def _save(store: Store, link: Link, game: StoredGame, said: Sequence[Statement]) -> None:
    """The record is written first, and the club when its transaction ends."""
    if said:
        games.append(game.id, said)
    links.save(store, game.id, link, _size(game.id))


def _size(game_id: str) -> int:
    return games.path_of(game_id).stat().st_size
