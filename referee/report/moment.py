"""What happened at one moment, in sentences."""

from collections.abc import Iterator

from referee.game import races, words
from referee.game.events import Play
from referee.game.history import History, Laid
from referee.report import findings
from referee.report.case import Case
from referee.report.explanation import explain, sureness

AROUND_S = 2.0
"""How near the moment a play must be to be the one that was meant."""
_ROUGHLY_S = 1.0
"""A video player shows whole seconds, so a disputed play this near is explained even if another is nearer."""


def describe(case: Case, t: float) -> Iterator[str]:
    game = case.game_at(t)
    if game is None or (game.end and game.end.t < t - AROUND_S):
        result = (
            f" The last one ended at {words.clock(game.end.t)}. {explain(case, game.end).call.what}"
            if game and game.end
            else ""
        )
        yield f"No game was being played at {words.clock(t)}.{result}"
        return
    tops = [f"{words.pile_name(top.pile)} showed {words.card_words(top.latest.card)}" for top in game.tops(t)]
    yield f"At {words.clock(t)}, {words.listed(tops)}."
    plays = [laid for laid in game.cards if isinstance(laid.event, Play) and abs(laid.t - t) <= AROUND_S]
    if plays:
        nearest = min(plays, key=lambda laid: abs(laid.t - t))
        disputed = [laid for laid in plays if abs(laid.t - t) <= _ROUGHLY_S and _disputed(case, laid)]
        for laid in dict.fromkeys([*sorted(disputed, key=lambda laid: abs(laid.t - t)), nearest]):
            yield from _about(
                case, game, laid, "The nearest play" if laid is nearest else "A play that may be disputed"
            )
    elif before := [laid.event for laid in game.cards if laid.event and laid.t < t]:
        yield f"The last card came at {words.clock(before[-1].t)}. {words.call(before[-1], case.names)}"
    for stall in case.audits(game):
        said = " ".join(map(str, findings.stall(stall, case.names)))
        yield f"Nobody played from {words.clock(stall.from_t)} to {words.clock(stall.to_t)}. {said}"
        if stall.proofs:
            yield findings.AUDIT_ASSUMES


def _disputed(case: Case, laid: Laid) -> bool:
    assert isinstance(laid.event, Play)
    return laid.event.verdict != "legal" or bool(explain(case, laid.event).notes)


def _about(case: Case, game: History, laid: Laid, which: str) -> Iterator[str]:
    assert laid.event and laid.under
    said = explain(case, laid.event)
    yield f"{which} is at {words.clock(laid.t)}. {said.call}"
    yield f"The card: {sureness(case, laid, laid.belief)}. The card beneath: {sureness(case, laid.under, laid.on)}."
    yield from said.notes
    if how := game.settled.get(laid.event.move):
        yield f"It was settled by looking ahead. {how}"
    if found := findings.looked_again(laid):
        yield found
    contests = [*map(races.lost_race, game.cards), races.race_to_finish(game, case.rules)]
    for race in contests:
        if race and laid in (race.first, race.second) and said.question != "lapsed":
            yield str(findings.photo_finish(race, 1 / case.video.fps, case.names))
