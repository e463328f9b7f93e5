"""The sentences about matches that the terminal, the pages and the voice share."""

from datetime import datetime

from referee.club.history import History, pace, share_of
from referee.club.records import Contest, Game
from referee.club.standings import Match, Standing
from referee.game.words import clock, listed

PLACES = {
    2: ("at the bottom of the picture", "at the top"),
    3: ("at the bottom of the picture", "next clockwise", "last"),
}
"""Where each player sits, in the order of the deal."""
HISTORY_HEADINGS = ("Player", "Games", "Wins", "Ties", "Fouls", "Cards a minute", "Fastest win")
GAME_HEADINGS = ("When", "Against", "Result", "Fouls", "Cards a minute", "Time")
_SOURCES = {"live": "refereed live", "recording": "refereed from a recording", "hand": "entered by hand"}


def slot(match: Match, place: int) -> str:
    return match.slots[place] or f"Winner of match {match.feeders[place]}"


def versus(match: Match) -> str:
    return " v ".join(slot(match, place) for place in range(len(match.slots)))


def seating(match: Match) -> str:
    first, *others = zip(match.players, PLACES[len(match.players)], strict=True)
    return ", ".join([f"{first[0]} sits {first[1]}", *(f"{name} {place}" for name, place in others)]) + "."


def state(match: Match) -> str:
    """`Ann leads 1–0`, `Level at 1–1`, `Bo won 2–1`."""
    if match.by == "walkover":
        return f"{match.winner} won by walkover"
    wins = match.wins or ()
    ranked = sorted(wins, reverse=True)
    figures = "–".join(map(str, ranked))
    if match.winner:
        return f"{match.winner} won {figures}".rstrip()
    if not match.begun:
        return "Not begun"
    return (
        f"Level at {figures}" if ranked[0] == ranked[1] else f"{match.players[wins.index(ranked[0])]} leads {figures}"
    )


def outcome(game: Game) -> str:
    text = {"win": f"{game.winner} won", "tie": "A tie", "unfinished": "Unfinished", "void": "Struck out"}[game.result]
    return f"{text}, not confirmed" if game.finished and not game.certain else text


def game_in(match: Match, game: Game) -> str:
    """`Ann won (refereed live, 0:52)`."""
    notes = [_SOURCES[game.source]]
    notes += [clock(game.seconds, 0)] * bool(game.seconds)
    notes += ["corrected by hand"] * game.corrected
    notes += ["not counted"] * (game.finished and game not in match.counted)
    return f"{outcome(game)} ({', '.join(notes)})"


def history_row(player: History) -> list[str]:
    counts = map(str, (player.games, player.wins, player.ties, player.fouls))
    return [player.name, *counts, _pace(player.pace), _time(player.fastest_win_s)]


def game_row(game: Game, name: str) -> list[str]:
    result = "Tied" if game.winner is None else "Won" if game.winner == name else "Lost"
    others = listed([other for other in game.players if other != name])
    fouls = "–" if game.source == "hand" else str(share_of(game, name).fouls)
    result += "" if game.certain else ", not confirmed"
    return [when(game.played_at), others, result, fouls, _pace(pace([game], name)), _time(game.seconds)]


def _pace(cards_a_minute: float | None) -> str:
    return f"{cards_a_minute:.1f}" if cards_a_minute else "–"


def _time(seconds: float | None) -> str:
    return clock(seconds) if seconds else "–"


def change(old: Match, new: Match) -> str:
    """What a correction does to one later match."""
    text = f"{old.stage}: {versus(old)} becomes {versus(new)}."
    return f"{text} Its result ({state(old)}) no longer counts." if old.begun else text


def when(time: str) -> str:
    """A stored time, on this machine's clock: `3 May 2027, 19:40`."""
    local = datetime.fromisoformat(time).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def progress(standing: Standing) -> str:
    """One line on a whole match or tournament."""
    if standing.contest.kind == "match":
        return state(standing.matches[0])
    if standing.champion:
        return f"{standing.champion} is the champion"
    return f"{sum(match.winner is not None for match in standing.matches)} of {len(standing.matches)} matches decided"


def deal(contest: Contest) -> str:
    """Empty for an even deal."""
    shares = [f"{cards} to {name}" for name, cards in zip(contest.players, contest.deal or (), strict=False)]
    return f"Deal {listed(shares)}." if shares else ""
