"""Who won and why, how many cards the others had left, and whose word that is."""

from collections.abc import Iterator

from referee.game import races, words
from referee.game.events import End
from referee.game.span import CutOff
from referee.game.state import State
from referee.game.statements import CardsLeft
from referee.messages import _, joined, ngettext
from referee.report.case import Game
from referee.report.findings import Finding

_FAR_FROM_OUT = 5
"""With this many cards in every hand by the count, a game that stopped was given up or dealt otherwise."""


def result_of(game: Game, end: End | None) -> Finding:
    """`end` is the game's as far as it is shown."""
    state, own = game.state, game.own
    if isinstance(end, CutOff):
        return Finding(words.call(end).what, "")
    said, own_words = words.outcome(state), words.outcome(own, game.names).what
    reasons = [_why(state), *_count(state), said.why]
    if _outcome(own) != _outcome(state):
        reasons.append(_("Without the corrections: {call}", call=own_words))
    return Finding(said.what, joined(reasons))


def deal_is_in_doubt(state: State) -> bool:
    """Nobody gave the deal, and by an even one of the whole deck play stopped long before anyone was out."""
    counted = state.result_fact.source == "said"
    return not (state.rules.deal or state.playing or counted) and state.fresh and min(state.left) >= _FAR_FROM_OUT


def _outcome(state: State) -> object:
    return state.end and (state.end.result, state.end.winner)


def _why(state: State) -> str:
    end = state.end
    if not end or state.result_fact.source == "said":
        return ""
    if end.result == "tie":
        return _("Play stalled with one card left in each hand.") if end.certain else _("Play stalled near the end.")
    if state.winner is None or not (last := races.last_card(state)):
        return ""
    player, time = words.player(end.winner, state.named), words.clock(last.t)
    if state.left[state.winner] == 0 and end.certain:
        return _("{player} was the first to get rid of all their cards, the last at {time}.", player=player, time=time)
    if state.left[state.winner] == 0:
        return _("By the count, {player} went out at {time}.", player=player, time=time)
    return _("{player} laid the last card before play stopped, at {time}.", player=player, time=time)


def _count(state: State) -> Iterator[str]:
    if deal_is_in_doubt(state):
        yield _("The cards that were played do not fit an even deal of the whole deck. Was the deal another?")
        return
    borne_out = bool(state.record.latest(CardsLeft)) or (state.decided and state.result_fact.source != "said")
    for seat, left in zip(state.seats, state.left, strict=True):
        player = words.player(seat, state.named)
        last = next((laid for laid in reversed(state.cards) if laid.seat == seat), None)
        if left and borne_out:
            yield ngettext("{player} had {n} card left.", "{player} had {n} cards left.", left, player=player)
        elif left:
            yield ngettext(
                "By the count, {player} had {n} card left.",
                "By the count, {player} had {n} cards left.",
                left,
                player=player,
            )
        elif state.end and state.end.winner == seat:
            continue
        elif last and last.is_foul:
            yield _("{player}'s last card was a foul, and nobody goes out with one.", player=player)
        else:
            yield _("By the count, {player} had no cards left.", player=player)
    if not (borne_out or state.rules.deal):
        yield _("The count assumes an even deal of the whole deck.")
    if not (borne_out or state.fresh):
        yield _("The opening cards were not seen being turned over, so the count may have missed earlier plays.")
