"""Who won and why, how many cards the others had left, and whose word that is."""

from collections.abc import Iterator

from referee.game import races, words
from referee.game.events import End, Play, Reset, Takeback
from referee.game.history import History
from referee.game.rules import Rules, clockwise
from referee.game.span import CutOff
from referee.game.tally import Tally
from referee.messages import _, joined, ngettext
from referee.report.case import Case
from referee.report.explanation import explain
from referee.report.findings import Finding


def result_of(case: Case, game: History, end: End | None) -> Finding:
    """`end` is the game's as far as it is shown."""
    if end is None:
        return Finding(_("The game was not finished."), joined(_count(case, game, None)))
    said = explain(case, end)
    if isinstance(end, CutOff):
        return Finding(said.call.what, "")
    own = next((event for event in case.own_calls if isinstance(event, End)), None)
    own_words = words.call(own, case.names).what if own else _("The game was not finished.")
    if said.by_players:
        reasons = [_("The referee's own call was: {call}", call=own_words), *_count(case, game, None)]
        return Finding(said.call.what, joined([*reasons, case.club_note]))
    reasons = [_why(case, game, end), *_count(case, game, end), said.call.why]
    if case.own_calls and (own is None or (own.result, own.winner) != (end.result, end.winner)):
        reasons.append(_("This follows from the players' corrections. Without them: {call}", call=own_words))
    return Finding(said.call.what, joined([*reasons, case.club_note]))


def cards_left(game: History, rules: Rules) -> dict[str, int]:
    """For each seat that played, in the order of the deal."""
    tally = Tally(rules, game.piles, game.fresh)
    for event in game.events:
        if isinstance(event, Takeback):
            tally.take_back(event.seat)
        elif isinstance(event, Play | Reset):
            foul = isinstance(event, Play) and event.verdict == "illegal"
            tally.shed(event.t, event.seat, foul)
            if foul:
                tally.penalise(event.seat)
    return tally.left


def _why(case: Case, game: History, end: End) -> str:
    if end.result == "tie":
        return _("Play stalled with one card left in each hand.") if end.certain else _("Play stalled near the end.")
    if not (end.winner and (last := races.last_card(game))):
        return ""
    player, time = words.player(end.winner, case.names), words.clock(last.t)
    if cards_left(game, case.rules)[end.winner] <= 0:
        return _("{player} was the first to get rid of all their cards, the last at {time}.", player=player, time=time)
    return _("{player} laid the last card before play stopped, at {time}.", player=player, time=time)


def _count(case: Case, game: History, end: End | None) -> Iterator[str]:
    left = cards_left(game, case.rules)
    for seat in clockwise(left):
        player = words.player(seat, case.names)
        last = next((laid.event for laid in reversed(game.cards) if laid.seat == seat), None)
        if left[seat] > 0 and end and end.certain:
            yield ngettext("{player} had {n} card left.", "{player} had {n} cards left.", left[seat], player=player)
        elif left[seat] > 0:
            yield ngettext(
                "By the count, {player} had {n} card left.",
                "By the count, {player} had {n} cards left.",
                left[seat],
                player=player,
            )
        elif isinstance(last, Play) and last.verdict == "illegal":
            yield _("{player}'s last card was a foul, and nobody goes out with one.", player=player)
        elif not (end and end.winner == seat):
            yield _("By the count, {player} had no cards left.", player=player)
    borne_out = end and end.certain and end.result != "unfinished"
    if not (borne_out or case.rules.deal):
        yield _("The count assumes an even deal of the whole deck.")
    if not (borne_out or game.fresh):
        yield _("The opening cards were not seen being turned over, so the count may have missed earlier plays.")
