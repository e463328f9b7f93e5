"""The verdict on one card, from the card beneath it and what was said of the two."""

from dataclasses import replace
from typing import Any

from referee.game.cards import Card
from referee.game.decision import ACCUSE_ABOVE, decide
from referee.game.events import Play
from referee.game.piles import Layer
from referee.game.rules import Rules
from referee.game.statements import SaidVerdict

RACE_S = 0.7


def ruled(layer: Layer, rules: Rules, caution: str | None) -> Play:
    """The referee's own. `caution` forbids an accusation, as does the placement's."""
    move, belief, top = layer.placement, layer.belief, layer.on
    assert move and layer.beneath
    source: Any = None if layer.timed else layer.facts.landing.source
    play = Play(
        move.t, move.decided, move.pile, move.seat, belief.card, layer.key.move, move.sighting.quad,
        move.sighting.seen_at, top.card, "unverified", None if layer.facts.card.source == "said" else belief.confidence,
        source=source,
    )  # fmt: skip
    caution = move.caution or caution
    if move.far * move.direct > ACCUSE_ABOVE and belief.card and not caution:
        return replace(play, verdict="illegal", reason="wrong-pile")
    if move.together > ACCUSE_ABOVE and not caution:
        return replace(play, verdict="illegal", reason="two-cards")
    decision = decide(move, top, *belief.chances(top, rules.matches), caution)
    play = replace(play, foul_chance=decision.foul_chance)
    if decision.verdict == "legal":
        if not (belief.card and top.card):
            return replace(play, verdict="legal")
        matched = belief.card.shared(top.card)
        forgiven: Any = (not matched and rules.matches(belief.card, top.card)) or None
        return replace(play, verdict="legal", matched=matched, forgiven=forgiven)
    if decision.verdict == "unverified":
        check: Any = (decision.check and rules.ask) or None
        return replace(play, doubt=decision.doubt, check=check)
    return replace(play, verdict="illegal", reason="no-match", late=_lost_by_s(layer, rules))


def as_people_say(play: Play, verdict: SaidVerdict | None) -> Play:
    if verdict is None or verdict == play.verdict:
        return play
    foul = verdict == "illegal"
    return replace(
        play, verdict="illegal" if foul else "legal", reason="no-match" if foul else None,
        late=None, doubt=None, check=None, matched=(),
    )  # fmt: skip


def as_once_called(play: Play, said: dict[str, Any]) -> Play | None:
    """An earlier release's call, if it was about these two cards."""
    card, on = (Card(**said[name]) if said.get(name) else None for name in ("card", "on"))
    if said["event"] != "play" or (card, on, said["seat"]) != (play.card, play.on, play.seat):
        return None
    names = ("verdict", "reason", "late", "doubt", "check", "foul_chance", "forgiven")
    kept: Any = {name: said.get(name) for name in names}
    return replace(play, **kept, matched=tuple(said["matched"]))


def blamed(play: Play, layer: Layer) -> Play:
    """Naming the wrong player is a false accusation too."""
    sure = layer.placement is not None and layer.placement.seat_sure
    return play if play.verdict != "illegal" or sure else replace(play, seat=None)


def _lost_by_s(layer: Layer, rules: Rules) -> float | None:
    """The margin, if it was meant for the card that lay on top a moment before."""
    top = layer.beneath
    if not (top and top.beneath and layer.timed and top.timed) or (margin_s := max(0.0, layer.t - top.t)) >= RACE_S:
        return None
    return margin_s if layer.belief.chances(top.beneath.belief, rules.matches)[0] > 0.5 else None
