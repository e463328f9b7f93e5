"""A call in words, with whose call it is and how it came to stand. Every kind of evidence says the same."""

from typing import Literal, NamedTuple

from referee.game import words
from referee.game.cards import Belief
from referee.game.corrections import AddCard, Answer, Overrule, SetCard
from referee.game.events import End, Event, Play, Reset, Ruling, Start, Takeback
from referee.game.history import Laid
from referee.messages import _
from referee.report import findings
from referee.report.case import Case
from referee.report.from_log import players_result

Settled = Literal["lifted", "players", "correction", "hindsight", "lapsed"]


class Explanation(NamedTuple):
    call: words.Call
    notes: tuple[str, ...] = ()
    by_players: bool = False
    """The verdict or the result is the players', and not the referee's."""
    question: Settled | None = None
    """If the referee asked the players to look under the card: what came of it."""
    was_foul: bool = False
    """The referee called a foul, and it no longer is one."""

    @property
    def kind(self) -> str:
        return "question" if self.question == "lapsed" else self.call.kind


def explain(case: Case, event: Event) -> Explanation:
    call = words.call(event, case.names)
    if isinstance(event, End) and event.by_players:
        return Explanation(call._replace(what=players_result(event.result, event.winner, case.names), why=""), (), True)
    if isinstance(event, Start) and (game := case.game_at(event.t)):
        return Explanation(call, tuple(remark.text for remark in case.remarks_on(game.cards[0].move)))
    if isinstance(event, Takeback):
        return Explanation(call, tuple(remark.text for remark in case.remarks_on(event.move)))
    return _laid(case, event, call) if isinstance(event, Play | Reset) else Explanation(call)


def _laid(case: Case, event: Play | Reset, call: words.Call) -> Explanation:
    remarks = case.remarks_on(event.move)
    notes = [remark.text for remark in remarks]
    by_players = any(isinstance(remark.word, Overrule | Answer) for remark in remarks)
    verdict = event.verdict if isinstance(event, Play) else "reset"
    if by_players and isinstance(event, Play):
        why = _("The players called it a foul.") if verdict == "illegal" else _("The players let it stand.")
        call = call._replace(why=why)
    own = next((e for e in case.own_calls or case.called if isinstance(e, Play) and e.move == event.move), None)
    ruling, own_ruling = (
        next((e for e in calls if isinstance(e, Ruling) and e.move == event.move), None)
        for calls in (case.called, case.own_calls)
    )
    question: Settled | None = None
    if by_players:
        asked = (own and own.check) or own_ruling or any(isinstance(remark.word, Answer) for remark in remarks)
        question = "players" if asked else None
    elif ruling:
        question = "lifted"
        notes.append(
            _(
                "The referee asked the players to look. They lifted the card at {time}, and it read the one beneath.",
                time=words.clock(ruling.t),
            )
        )
    elif isinstance(event, Play) and event.check:
        question = "lapsed"
        card, pile = words.card_words(event.card), words.pile_name(event.pile)
        asked_for = _("The referee asked the players to look under {card} on {pile}.", card=card, pile=pile)
        call = call._replace(title=_("Question"), what=asked_for)
        notes.append(_("The question was not settled, so it counts against nobody."))
    elif own and own.check:
        question = "hindsight" if event.move in case.settled else "correction"
    if case.own_calls and own and own.verdict != verdict and not (event.move in case.settled or question == "lifted"):
        notes.append(_referees_own(own))
        if not remarks:
            notes.append(_("The call changed with the players' correction of another card."))
    return Explanation(call, tuple(notes), by_players, question, bool(own and own.verdict == "illegal" != verdict))


def _referees_own(play: Play) -> str:
    if play.check:
        return _("The referee had asked the players to look under the card.")
    return {
        "legal": _("The referee had called it legal."),
        "illegal": _("The referee had called it a foul."),
        "unverified": _("The referee had made no call."),
    }[play.verdict]


def sureness(case: Case, laid: Laid, belief: Belief) -> str:
    """A card that the players named has no percentage: the referee did not read it."""
    for word in (remark.word for remark in case.remarks_on(laid.move)):
        if isinstance(word, AddCard) or (isinstance(word, SetCard) and (laid.event or word.pile == laid.pile)):
            return _("as the players say")
    return findings.sureness(belief)
