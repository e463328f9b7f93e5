"""What happened at one moment, in sentences."""

from collections.abc import Iterator

from referee.game import races, words
from referee.game.events import Play
from referee.game.history import History, Laid
from referee.report import findings
from referee.report.case import Case

AROUND_S = 2.0
"""How near the moment a play must be to be the one that was meant."""


def explain(case: Case, t: float) -> Iterator[str]:
    game = case.game_at(t)
    if game is None or (game.end and game.end.t < t - AROUND_S):
        result = (
            f" The last one ended at {words.clock(game.end.t)}. {words.call(game.end, case.names).what}"
            if game and game.end
            else ""
        )
        yield f"No game was being played at {words.clock(t)}.{result}"
        return
    tops = [f"{words.pile_name(top.pile)} showed {words.card_words(top.latest.card)}" for top in game.tops(t)]
    yield f"At {words.clock(t)}, {words.listed(tops)}."
    plays = [laid for laid in game.cards if isinstance(laid.event, Play) and abs(laid.t - t) <= AROUND_S]
    if plays:
        yield from _about(case, game, min(plays, key=lambda laid: abs(laid.t - t)))
    elif before := [laid.event for laid in game.cards if laid.event and laid.t < t]:
        yield f"The last card came at {words.clock(before[-1].t)}. {words.call(before[-1], case.names)}"
    for stall in case.audits(game):
        said = " ".join(map(str, findings.stall(stall, case.names)))
        yield f"Nobody played from {words.clock(stall.from_t)} to {words.clock(stall.to_t)}. {said}"
        if stall.proofs:
            yield findings.AUDIT_ASSUMES


def _about(case: Case, game: History, laid: Laid) -> Iterator[str]:
    assert laid.event and laid.beneath
    yield f"The nearest play is at {words.clock(laid.t)}. {words.call(laid.event, case.names)}"
    yield f"The card: {findings.sureness(laid.belief)}. The card beneath: {findings.sureness(laid.on)}."
    if how := game.settled.get(laid.event.move):
        yield f"It was settled by looking ahead. {how}"
    if found := findings.looked_again(laid):
        yield found
    contests = [*map(races.lost_race, game.cards), races.race_to_finish(game, case.rules)]
    for race in contests:
        if race and laid in (race.first, race.second):
            yield str(findings.photo_finish(race, 1 / case.video.fps, case.names))
