"""The sentences about matches that the terminal, the pages and the voice share."""

from referee.club.records import Game
from referee.club.standings import Match

PLACES = {
    2: ("at the bottom of the picture", "at the top"),
    3: ("at the bottom of the picture", "next clockwise", "last"),
}
"""Where each player sits, in the order of the deal."""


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


def change(old: Match, new: Match) -> str:
    """What a correction does to one later match."""
    text = f"{old.stage}: {versus(old)} becomes {versus(new)}."
    return f"{text} Its result ({state(old)}) no longer counts." if old.begun else text


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
