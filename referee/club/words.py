"""The sentences about matches that the terminal, the pages and the voice share."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce

from referee.club import names
from referee.club.comparison import Conflict
from referee.club.history import History, pace, share_of
from referee.club.records import Contest, Fact, Game, Ruling, Withdrawal
from referee.club.standings import Match, Standing, work_out
from referee.game.words import clock
from referee.messages import _, joined, listed, pgettext

PLACES = {
    2: (_("sits at the bottom of the picture"), _("sits at the top")),
    3: (_("sits at the bottom of the picture"), _("sits next clockwise"), _("sits last")),
}
"""Where each player sits, in the order of the deal."""
HISTORY_HEADINGS = (_("Player"), _("Games"), _("Wins"), _("Ties"), _("Fouls"), _("Cards a minute"), _("Fastest win"))
GAME_HEADINGS = (_("When"), _("Against"), _("Result"), _("Fouls"), _("Cards a minute"), pgettext("duration", "Time"))
_SOURCES = {"live": _("refereed live"), "recording": _("refereed from a recording"), "hand": _("entered by hand")}


def sentence(text: str) -> str:
    return joined([text, "."], "")


def slot(match: Match, place: int) -> str:
    return match.slots[place] or _("Winner of match {number}", number=match.feeders[place])


def versus(match: Match) -> str:
    slots = [slot(match, place) for place in range(len(match.slots))]
    return reduce(lambda one, other: _("{one} v {other}", one=one, other=other), slots)


def seating(match: Match) -> str:
    first, second, *third = match.players
    if not third:
        return _("{first} sits at the bottom of the picture, {second} at the top.", first=first, second=second)
    return _(
        "{first} sits at the bottom of the picture, {second} next clockwise, {third} last.",
        first=first,
        second=second,
        third=third[0],
    )


def state(match: Match) -> str:
    """`Ann leads 1–0`, `Level at 1–1`, `Bo won 2–1`."""
    if match.by == "walkover":
        return _("{player} won by walkover", player=match.winner)
    wins = match.wins or ()
    ranked = sorted(wins, reverse=True)
    score = "–".join(map(str, ranked))
    if match.winner and score:
        return _("{player} won {score}", player=match.winner, score=score)
    if match.winner:
        return _("{player} won", player=match.winner)
    if not match.begun:
        return _("Not begun")
    if ranked[0] == ranked[1]:
        return _("Level at {score}", score=score)
    return _("{player} leads {score}", player=match.players[wins.index(ranked[0])], score=score)


def outcome(game: Game) -> str:
    text = {
        "win": _("{player} won", player=game.winner),
        "tie": _("A tie"),
        "unfinished": _("Unfinished"),
        "void": _("Struck out"),
    }[game.result]
    return _hedged(text, game)


def game_in(match: Match, game: Game) -> str:
    """`Ann won (refereed live, 0:52)`."""
    notes: list[str] = [_SOURCES[game.source]]
    notes += [clock(game.seconds, 0)] * bool(game.seconds)
    notes += [_("corrected by hand")] * game.corrected
    if game.waiting and game.result != "void":
        notes.append(_("counts once it is confirmed"))
    elif game.finished and game not in match.counted:
        notes.append(_("outranked by the whole result") if match.by == "hand" else _("not counted"))
    return joined([outcome(game), " (", joined(notes, ", "), ")"], "")


def set_aside(contest: Contest, match: Match) -> dict[str, str]:
    """A sentence on each of a match's `accounts`."""
    said: dict[str, str] = {}
    alone = Contest(contest.id, "match", "", "", match.players, contest.length, None)
    for name, results in match.accounts.items():
        result = state(work_out(alone, [replace(each, aside=None) for each in results]).matches[0])
        said[name] = (
            _("An earlier result ({result}) stopped counting when an earlier round changed.", result=result)
            if results[0].aside == "redrawn"
            else _("Another account of this match ({result}) gave way.", result=result)
        )
    return said


def history_row(player: History) -> list[str]:
    counts = map(str, (player.games, player.wins, player.ties, player.fouls))
    return [player.name, *counts, _pace(player.pace), _time(player.fastest_win_s)]


def game_row(game: Game, name: str) -> list[str]:
    result: str = _("Tied") if game.winner is None else _("Won") if game.winner == name else _("Lost")
    if game.aside:
        result = _("{result}, not counted for its tournament", result=result)
    others = listed([other for other in game.players if other != name])
    fouls = "–" if game.source == "hand" else str(share_of(game, name).fouls)
    return [when(game.played_at), others, _hedged(result, game), fouls, _pace(pace([game], name)), _time(game.seconds)]


def change(old: Match, new: Match | None) -> str:
    """What a correction does to one later match."""
    if new is None:
        text = _("{stage}: {match} is no longer drawn.", stage=old.stage, match=versus(old))
    else:
        text = _("{stage}: {old} becomes {new}.", stage=old.stage, old=versus(old), new=versus(new))
    return joined([text, _("Its result ({result}) no longer counts.", result=state(old)) if old.begun else None])


def match_change(contest: Contest, old: Match, new: Match) -> str:
    subject = joined([contest.title, versus(old)], ": ") if contest.kind == "tournament" else contest.title
    return _before_and_now(subject, state(old), state(new))


def game_change(old: Game, new: Game | None) -> str | None:
    """What has become of a game that counted, if it reads differently. One set aside is told of with its match."""
    now: str = outcome(new) if new and new.result != "unfinished" else _("No result")
    if new and new.finished:
        if not names.same_people(old.players, new.players):
            now = _("{result}, in a game between {players}", result=now, players=listed(new.players))
        if old.contest and old.contest != new.contest:
            now = _("{result}, outside its match", result=now)
        elif (new.winner, set(new.players)) == (old.winner, set(old.players)):
            return None
    return _before_and_now(_game(old), outcome(old), now)


def _before_and_now(subject: str, old: str, new: str) -> str:
    return _("{subject}. Before: {old}. Now: {new}.", subject=subject, old=old, new=new)


def _game(game: Game) -> str:
    day = f"{local(game.played_at):%Y-%m-%d %H:%M}"
    return _("The game between {players} of {day}", players=listed(game.players), day=day)


def local(time: str) -> datetime:
    """A stored time, on this machine's clock."""
    return datetime.fromisoformat(time).astimezone()


def when(time: str) -> str:
    """`3 May 2027, 19:40`"""
    return f"{local(time).day} {local(time):%b %Y, %H:%M}"


def progress(standing: Standing) -> str:
    """One line on a whole match or tournament."""
    if standing.contest.kind == "match":
        return state(standing.matches[0])
    if standing.champion:
        return _("{player} is the champion", player=standing.champion)
    decided = sum(match.winner is not None for match in standing.matches)
    return _("{decided} of {matches} matches decided", decided=decided, matches=len(standing.matches))


def deal(contest: Contest, players: Sequence[str]) -> str:
    """Empty when the whole deck is dealt evenly."""
    pairs = zip(players, contest.deal or (), strict=False)
    shares = [_("{cards} to {player}", cards=cards, player=name) for name, cards in pairs]
    return _("Deal {shares}.", shares=listed(shares)) if shares else ""


def set_up(contest: Contest) -> str:
    """All that an organiser can change about a contest, in a line."""
    if contest.removed:
        return _("Removed")
    dealt = contest.deal and _("a deal of {deal}", deal=",".join(map(str, contest.deal)))
    return joined([_("“{title}”", title=contest.title), listed(contest.players), dealt or None], "; ")


def subject(conflict: Conflict) -> str:
    """What a conflict is about."""
    here = conflict.here
    if isinstance(here, Match) and conflict.contest and conflict.contest.kind == "tournament":
        return joined([conflict.contest.title, versus(here)], ": ")
    if conflict.contest:
        return conflict.contest.title
    return _game(here) if isinstance(here, Game) else listed(here.players)


def sides(conflict: Conflict) -> tuple[str, str]:
    """What this laptop has, and what the file has. Where those would read the same, each gives more detail."""
    here, there = conflict.here, conflict.there
    brief = _version(here), _version(there)
    return brief if brief[0] != brief[1] else (_details(here), _details(there))


def conflict(conflict: Conflict) -> str:
    here, there = sides(conflict)
    return _("{subject}. Here: {here}. In the file: {there}.", subject=subject(conflict), here=here, there=there)


def _version(version: Match | Fact) -> str:
    match version:
        case Match():
            return state(version)
        case Contest():
            return set_up(version)
        case Withdrawal():
            return _("Withdrawn") if version.withdrawn else _("Still playing")
        case Ruling():
            return _("{player} won", player=version.winner) if version.stands else _("No result")
        case Game():
            return outcome(version)


def _details(version: Match | Fact) -> str:
    games = version.games if isinstance(version, Match) else [version] if isinstance(version, Game) else []
    each = [joined([_SOURCES[game.source], f"{local(game.played_at):%H:%M}", outcome(game)], ", ") for game in games]
    return joined([_version(version), " (", joined(each, "; "), ")"], "") if each else _version(version)


def _hedged(result: str, game: Game) -> str:
    return _("{result}, not confirmed", result=result) if game.result in ("win", "tie") and not game.certain else result


def _pace(cards_a_minute: float | None) -> str:
    return _("{pace:.1f}", pace=cards_a_minute) if cards_a_minute else "–"


def _time(seconds: float | None) -> str:
    return clock(seconds) if seconds else "–"
