"""What happened at one moment, in sentences."""

from collections.abc import Iterator

from referee.game import races, words
from referee.game.state import Laid
from referee.messages import listed
from referee.report import findings
from referee.report.case import Case, Game
from referee.report.explanation import explain, sureness

AROUND_S = 2.0
"""How near the moment a play must be to be the one that was meant."""
_ROUGHLY_S = 1.0
"""A video player shows whole seconds, so a disputed play this near is explained even if another is nearer."""


def describe(case: Case, t: float) -> Iterator[str]:
    game = next((game for game in reversed(case.games) if game.state.start.t <= t), None)
    if game is None:
        yield f"No game was being played at {words.clock(t)}."
        return
    state = game.state
    if state.end and state.end.t < t - AROUND_S:
        ended = f"The last one ended at {words.clock(state.end.t)}. {words.outcome(state).what}"
        yield f"No game was being played at {words.clock(t)}. {ended}"
        return
    tops = [f"{words.pile_name(top.pile)} showed {words.card_words(top.card)}" for top in state.tops(t)]
    yield f"At {words.clock(t)}, {listed(tops)}."
    seen = [laid for laid in state.cards if laid.event and laid.landed_t is not None]
    if plays := sorted(
        (laid for laid in seen if laid.play and abs(laid.t - t) <= AROUND_S), key=lambda p: abs(p.t - t)
    ):
        disputed = [laid for laid in plays if abs(laid.t - t) <= _ROUGHLY_S and _disputed(game, laid)]
        for laid in dict.fromkeys([*disputed, plays[0]]):
            yield from _about(
                case, game, laid, "The nearest play" if laid is plays[0] else "A play that may be disputed"
            )
    elif before := [laid for laid in seen if laid.t < t]:
        yield f"The last card came at {words.clock(before[-1].t)}. {words.call(before[-1], game.names)}"
    for stall in case.stalls(game):
        said = " ".join(map(str, findings.stall(stall, game.names)))
        yield f"Nobody played from {words.clock(stall.from_t)} to {words.clock(stall.to_t)}. {said}"
        if stall.proofs:
            yield findings.AUDIT_ASSUMES


def _disputed(game: Game, laid: Laid) -> bool:
    assert laid.play
    said = explain(game, laid.play)
    return laid.play.verdict != "legal" or said.hindsight or said.by_people or said.was_foul


def _about(case: Case, game: Game, laid: Laid, which: str) -> Iterator[str]:
    assert laid.event and laid.beneath
    said = explain(game, laid.event)
    yield f"{which} is at {words.clock(laid.t)}. {said.call}"
    yield f"The card: {sureness(laid, laid.belief)}. The card beneath: {sureness(laid.beneath, laid.on)}."
    yield from said.notes
    for race in [*map(races.lost_race, game.state.cards), races.race_to_finish(game.state)]:
        if race and laid in (race.first, race.second) and said.question != "lapsed" and case.video:
            yield str(findings.photo_finish(race, 1 / case.video.fps, game.names))
