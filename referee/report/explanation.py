"""A call in words, with whose it is and what it rests on. Every kind of evidence says the same."""

from typing import Literal, NamedTuple

from referee.game import words
from referee.game.cards import Belief
from referee.game.events import End, Event, Play, Reset
from referee.game.facts import Fact
from referee.game.moves import Opening, Placement
from referee.game.span import CutOff
from referee.game.state import Laid
from referee.game.statements import (
    Action,
    AddCard,
    CardsLeft,
    DealtOut,
    Edit,
    Reviewed,
    SetResult,
    SetUp,
    Strike,
    Stuck,
)
from referee.messages import _, joined, listed
from referee.report import findings
from referee.report.case import Case, Game

Settled = Literal["lifted", "players", "correction", "hindsight", "lapsed"]
_HAD_CALLED = {
    "legal": _("The referee had called it legal."),
    "illegal": _("The referee had called it a foul."),
    "unverified": _("The referee had made no call."),
    "reset": _("The referee had taken it for a reset."),
    "check": _("The referee had asked the players to look under the card."),
}
_NO_CORRECTIONS: dict[type, str] = {
    SetUp: _("The players or the rules were set."),
    DealtOut: _("The piles were dealt out again and checked."),
    Reviewed: _("Every card was checked."),
}


class Explanation(NamedTuple):
    call: words.Call
    notes: tuple[str, ...] = ()
    by_people: bool = False
    """Somebody gave the verdict or the result, or added the card."""
    hindsight: bool = False
    """The verdict is the referee's, and not the one that it gave at the time."""
    question: Settled | None = None
    """If the referee asked the players to look under the card: what came of it."""
    was_foul: bool = False
    """The referee called a foul, and it no longer is one."""

    @property
    def kind(self) -> str:
        return "question" if self.question == "lapsed" else self.call.kind


class Remark(NamedTuple):
    """A correction. `t` is that of the move that it is about, if that was seen."""

    t: float | None
    text: str
    said: Action


def explain(game: Game, event: Event, names: words.Names | None = None) -> Explanation:
    state, names = game.state, game.names if names is None else names
    if isinstance(event, End) and not isinstance(event, CutOff):
        return Explanation(words.outcome(state, names), by_people=state.result_fact.source == "said")
    if isinstance(event, Play | Reset) and (laid := state.laid(event.move)):
        return _explain_card(game, laid, words.call(laid, names))
    return Explanation(words.call(event, names))


def _explain_card(game: Game, laid: Laid, call: words.Call) -> Explanation:
    notes, then = words.grounds(laid), game.called.get(laid.move, {})
    by_people = "said" in (laid.facts.verdict.source, laid.facts.landing.source)
    was, now = then.get("verdict", then.get("event")), _verdict(laid)
    lift = game.lifts.get(laid.move)
    corrected = was != now and not by_people and _verdict(game.own.laid(laid.move)) != now
    hindsight = was != now and not (by_people or corrected or lift)
    question: Settled | None = None
    if laid.play and laid.play.check:
        question = "lapsed"
        where = {"card": words.card_words(laid.card), "pile": words.pile_name(laid.pile)}
        call = call._replace(title=_("Question"), what=_("It is likely that {card} on {pile} is a foul.", **where))
        notes.append(_("The question was not settled, so it counts against nobody."))
    elif then.get("check"):
        question = "players" if by_people else "lifted" if lift else "correction" if corrected else "hindsight"
    if question == "lifted" and lift:
        notes.insert(
            0, _("The referee asked, and the card was lifted at {time}.", time=words.clock(lift - game.offset_s))
        )
    elif was and was != now:
        notes.append(_HAD_CALLED["check" if then.get("check") else was])
    if corrected and laid.facts.card.source != "said":
        notes.append(_("The call changed with the correction of another card."))
    return Explanation(call, tuple(notes), by_people, hindsight, question, was == "illegal" != now)


def _verdict(laid: Laid | None) -> str | None:
    return (laid.play.verdict if laid.play else "reset") if laid else None


def sureness(laid: Laid, belief: Belief) -> str:
    """A card that people named has no percentage: the referee did not read it."""
    if laid.facts.card.source == "said":
        return _("as named {where}", where=words.said_where(laid.facts.card))
    return findings.sureness(belief) if belief.candidates or laid.landed_t is not None else _("never seen")


def remarks_in(case: Case) -> list[Remark]:
    return [said for game in case.games_shown for said in remarks(game) if said.t is None or said.t in case.span]


def remarks(game: Game) -> list[Remark]:
    """Names need no remark, but a deal that was changed afterwards may have changed the winner."""
    record, found = game.state.record, []
    for said in record.standing.values():
        if isinstance(said, SetUp) and said is not record.set_up:
            continue
        move = getattr(said, "move", -1)
        t = record.moves[move].t - game.offset_s if move >= 0 else None
        if _said(game, said):
            found.append(Remark(t, in_words(game, said), said))
    return found


def in_words(game: Game, said: Action) -> str:
    """Any statement, with where it was made."""
    sentence = _said(game, said) or _NO_CORRECTIONS.get(type(said)) or _("The result goes by the count.")
    return _("{sentence} (Said {where}.)", sentence=sentence, where=words.said_where(Fact("said", said.by)))


def _said(game: Game, said: Action) -> str:
    state = game.state
    match said:
        case Edit():
            return _edited(game, said)
        case Strike() if said.move >= 0 and not isinstance(state.record.moves[said.move], Placement):
            return _("This takeback never happened.")
        case Strike():
            return _("This play of {card} never happened.", card=words.card_words(_seen(game, said.move).card))
        case AddCard():
            return _("A card was missed: {card}.", card=words.card_words(said.card))
        case SetResult() if said.result:
            end = End(said.t, said.t, said.result, said.winner, True, True)
            return words.call(end, game.names).what
        case CardsLeft():
            return _("The cards left were {numbers}.", numbers=listed(map(str, said.left)))
        case SetUp() if (deal := said.rules.dealt(state.players)) != state.record.rules.dealt(state.players):
            return _("The deal was {numbers}.", numbers=listed(map(str, deal)))
        case Stuck():
            return _("Nobody could play.")
    return ""


def _edited(game: Game, said: Edit) -> str:
    read = _seen(game, said.move, said.pile).card
    verdicts = {"legal": _("It was legal."), "illegal": _("It was a foul."), "reset": _("It was a reset.")}
    return joined([
        _("The card was {card}.", card=said.card.words()) if said.card else None,
        _("The referee had seen {card}.", card=read.words()) if read and said.card not in (None, read) else None,
        _("The card beneath was {card}.", card=said.on.words()) if said.on else None,
        said.seat and _("It was played by {player}.", player=words.player(said.seat, game.names)),
        said.verdict and verdicts[said.verdict],
    ])  # fmt: skip


def _seen(game: Game, number: int, pile: int = 0) -> Belief:
    move = game.state.record.moves[number] if number >= 0 else None
    seen = move.piles[pile] if isinstance(move, Opening) else move.sighting if isinstance(move, Placement) else None
    return seen.belief if seen else Belief()
