"""Checks a game against its piles, dealt out again: names its cards, adds those never seen, and drops phantoms.

Like all hindsight it only changes chances, and the judge then rules at the same standard of proof as at the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from referee.errors import RefereeError
from referee.game import stacks
from referee.game.cards import Belief
from referee.game.dealing import Dealing, Stack
from referee.game.events import Takeback
from referee.game.facts import Fact
from referee.game.moves import Placement, Sighting
from referee.game.pair_hmm import Move
from referee.game.pile_check import PileCheck, plainly
from referee.game.renaming import in_the_names_of
from referee.game.state import Laid, State
from referee.game.steps import Change, Deletion, Insertion, Key, Lift, Revision, unseen_number
from referee.messages import _

_FOUND_ABOVE, _LIFTED_ABOVE = 0.97, 0.75
_RENAMED = 10.0
"""The log odds by which other names must fit better, since some renaming or other always helps a little."""
_NAMES_ALONE, _OVERTURNED = 0.99, 0.9
"""How often cards differ whose names do, if no film compared them, and if the game named one otherwise."""
_LIFTED_TOGETHER = 0.03
"""How often a card that nobody saw is taken back with the one on top of it."""
_IN_ONE_GO = 0.99
"""The chance of two cards laid together, once the piles show the second."""
_A_PILE = 4
"""So many cards in one place were dealt there on purpose."""
_DROPPED = 3
"""So many cards, or one in ten, may be out of turn before the piles count as shuffled."""
_COVERED_S, _FEW = 0.4, 3
"""A card is missed mostly because the next covers it this soon. More than a few were missed for some other reason."""

_SHOWN = Fact("dealt", how=_("It showed when the piles were dealt out again."))
_LIKELY = Fact("inferred", how=_("It follows from the piles as they were dealt out again."))


class PilesRefused(RefereeError):  # noqa: N818
    """What was dealt out is not this game's piles, in the order in which it left them."""


@dataclass(frozen=True)
class Check:
    """`shown` and `missed` have a number for each pile: its cards that were dealt out, and those that were not."""

    changes: list[Change]
    shown: tuple[int, ...]
    missed: tuple[int, ...]
    leftover: int
    """Cards that were shown and are in no pile."""
    whole: bool
    """Every pile was dealt out to its end."""


def check(state: State, dealing: Dealing) -> Check:
    """Raises PilesRefused."""
    played = [[card.belief for card in pile] for pile in state.piles]
    dealt, matches = _matched(played, dealing.stacks)
    tried = {pile: PileCheck(state, pile, match) for pile, match in enumerate(matches) if match.cards}
    piles = {index: pile for index, pile in tried.items() if pile.alignment.odds > 1}
    used = {place for pile in piles.values() for place in pile.match.places}
    others = [stack for place, stack in enumerate(dealt) if place not in used]
    paired = {name for pile in piles.values() for name in pile.paired}
    unpaired = {name for pile in piles.values() for name in pile.only_dealt} - paired
    displaced = unpaired & {name for pile in piles.values() for name in pile.only_played}
    if len(unpaired & {belief.card for pile in played for belief in pile}) > max(_DROPPED, len(paired) / 10):
        raise _refusal(state, dealt)
    # One pile alone may be checked, but not beside a stack that fails to be the other.
    failed = [stack for stack in others if len(stack) >= _A_PILE and len(piles) < state.players]
    if failed or all(len(pile.match.cards) < 2 for pile in piles.values()):
        raise _refusal(state, failed)
    if _is_the_game_again([lag_s for pile in piles.values() for lag_s in pile.lags_s]):
        raise PilesRefused(
            _("This is the game itself. Film the piles as they are dealt out again, and give that video.")
        )
    for pile in piles.values():
        pile.reconsider(paired, displaced)
    leftover = _leftover(state, [pile.match.cards for pile in piles.values()], others)
    whole = len(piles) == state.players and all(pile.whole for pile in piles.values())
    held = [len(piles[index].cards if index in piles else pile) for index, pile in enumerate(state.piles)]
    shown = [sum(c.second is not None for c in piles[i].cards) if i in piles else 0 for i in range(state.players)]
    hiding = _room_to_hide(state, sum(held), leftover) if whole else 1.0
    changes = [change for pile in piles.values() for change in _changes(pile, hiding)]
    return Check(changes, tuple(shown), tuple(a - b for a, b in zip(held, shown, strict=True)), leftover, whole)


def _matched(played: list[list[Belief]], dealt: Sequence[Stack]) -> tuple[Sequence[Stack], list[stacks.Match]]:
    """The stacks in the game's names, and which is each pile."""
    matches = stacks.matched(played, dealt)
    if (renamed := in_the_names_of(played, dealt)) != list(dealt):
        better = stacks.matched(played, renamed)
        if sum(match.agreement for match in better) > sum(match.agreement for match in matches) + _RENAMED:
            return renamed, better
    return dealt, matches


def _is_the_game_again(lags_s: list[float]) -> bool:
    """A second film of the game misses the same cards as the first, and would seem to prove that there were none."""
    usual_s = median(lags_s or [0.0])
    return len(lags_s) >= 2 * _A_PILE and sum(abs(lag_s - usual_s) < _COVERED_S for lag_s in lags_s) > 0.75 * len(
        lags_s
    )


def _refusal(state: State, failed: Sequence[Stack]) -> PilesRefused:
    names = [name for stack in failed for card in stack if (name := card.sighting.belief.card)]
    if len(names) < _A_PILE:
        return PilesRefused(_("No pile was seen being dealt out. Lay the cards face up under the camera, one by one."))
    played = {card.card for pile in state.piles for card in pile}
    if sum(name in played for name in names) > 0.6 * len(names):
        return PilesRefused(
            _("These cards are not in the order in which they were played, so the piles cannot be checked.")
        )
    return PilesRefused(_("These are not the cards of this game's piles, so nothing was changed."))


def _leftover(state: State, piles: list[Stack], others: list[Stack]) -> int:
    """A place that showed a pile's card is where that pile was held, and whatever else it showed may be misread."""
    in_piles = {card.card for pile in state.piles for card in pile}
    in_piles |= {card.sighting.belief.card for stack in piles for card in stack}
    shown = [{plainly(card.sighting.belief) for card in stack if card.stray < 0.1} - {None} for stack in others]
    return len({name for names in shown if not names & in_piles for name in names})


def _room_to_hide(state: State, in_piles: int, leftover: int) -> float:
    """What the count makes of the odds that both films missed a card. Each loser holds at least one."""
    unshown = sum(state.rules.dealt(state.players)) - in_piles - max(leftover, state.players - 1)
    return 0.03 if unshown == 0 else 2.5 if unshown == 1 and leftover else 1.0


def _changes(pile: PileCheck, hiding: float) -> Iterator[Change]:
    keys, times = _keys(pile), _times(pile)
    below: Move | None = None
    for card in pile.alignment.best:
        laid = pile.laid[card.first] if card.first else None
        if not card.real:
            yield from _not_in_the_pile(pile, laid, below, keys[below]) if laid and below else ()
            continue
        key, belief, there = keys[card], pile.belief(card), pile.chance(card)
        fact = _SHOWN if card.second is not None and there > _FOUND_ABOVE else _LIKELY
        if laid and not pile.lies(laid):
            lifts = (event for event in pile.state.events if isinstance(event, Takeback))
            yield from (Deletion(lift.move) for lift in lifts if (lift.t, lift.pile) == (laid.lifted_t, laid.pile))
        if not below:
            yield Revision(key, fact, belief)
        elif not laid:
            t, (direct, unseen, distinct) = times[card], pile.link(below, card, hiding)
            move = Placement(
                t, t, key.pile, None, Sighting(belief, (), t), direct=direct, distinct=distinct, played=there,
                seat_chance=0.0, unseen=unseen,
            )  # fmt: skip
            yield Insertion(key.move, move, fact, keys[below])
        elif _left_to_the_game(pile, below, card):
            yield Revision(key, fact, None if card.second is None else belief)
        else:
            direct, unseen, distinct = pile.link(below, card, hiding)
            yield Revision(
                key, fact, belief, played=there, beneath=keys[below], direct=direct, unseen=unseen, distinct=distinct,
                caution=None if None in (card.second, below.second) else "",
                together=_IN_ONE_GO * pile.chance(below) * _came_with(pile, below, card),
            )  # fmt: skip
        below = card


def _came_with(pile: PileCheck, below: Move, card: Move) -> bool:
    """Whether the game saw this card bring more than itself in one landing, and the pile has just one card there."""
    cards, laid = pile.cards, pile.laid[card.first or 0]
    if not (laid.placement and laid.placement.together) or below.first is not None or below == cards[0]:
        return False
    under = cards[cards.index(below) - 1].first
    return under is not None and pile.laid[under] is laid.beneath


def _left_to_the_game(pile: PileCheck, below: Move, card: Move) -> bool:
    """One of the two stuck or was dropped, so the dealing has no word on whether they lay together."""
    if None in (below.first, card.first) or None not in (below.second, card.second):
        return False
    in_turn = pile.laid[card.first or 0].beneath is pile.laid[below.first or 0]
    return in_turn and pile.is_beyond_doubt(below) and pile.is_beyond_doubt(card)


def _not_in_the_pile(pile: PileCheck, card: Laid, below: Move, beneath: Key) -> Iterator[Change]:
    move = card.placement
    assert move and card.beneath
    played = move.played
    if pile.lies(card):
        lifted = pile.chance_lifted(card)
        if lifted > _LIFTED_ABOVE and card.card != card.beneath.card:
            yield Revision(card.key, played=lifted, direct=lifted * move.direct / played)
            later_t = (other.t for other in pile.state.cards if other.t > card.t and other.pile == card.pile)
            yield Lift(card.key, (card.t + 2 * min(later_t, default=card.t + 1)) / 3, _LIKELY)
        elif card.facts.landing.source != "said":
            yield Deletion(card.move)
    elif pile.lies(card.beneath) and below.second is not None:
        # A card that lay unseen beneath it would still be in the pile, unless the two were lifted together.
        on_top, as_seen = pile.chance_of_top(below, pile.laid.index(card)), card.beneath.key == beneath
        direct = max(played * on_top * (1 - _LIFTED_TOGETHER * move.unseen), as_seen * move.direct)
        under, distinct = pile.belief(below), move.distinct
        if distinct is None or card.beneath.card != under.card:
            trust = _OVERTURNED if as_seen and card.beneath.card not in (None, under.card) else _NAMES_ALONE
            distinct = trust * card.belief.chances(under, pile.state.rules.matches)[1]
        yield Revision(card.key, _LIKELY, beneath=beneath, direct=direct, unseen=0.0, distinct=distinct)


def _keys(pile: PileCheck) -> dict[Move, Key]:
    """The bottom card is the opening one, also if the game was taken to open with a later card."""
    above, found = pile.laid[0].key, 0
    keys = {pile.cards[0]: above}
    for card in pile.cards[1:]:
        above, found = (pile.laid[card.first].key, 0) if card.first else (above, found + 1)
        keys[card] = Key(unseen_number(above, found), above.pile) if found else above
    return keys


def _times(pile: PileCheck) -> dict[Move, float]:
    """A place in the order of play for each card that has no landing."""
    laid, seen = pile.laid, 0
    times = dict.fromkeys(pile.cards, laid[0].t)
    used = (move for move in pile.alignment.best if move.real or move.first is not None)
    for unseen, moves in groupby(used, lambda move: move.first is None):
        run = list(moves)
        if not unseen:
            seen += len(run)
        elif seen == len(laid):  # A top that lay for long would have been seen, so these came last.
            last_t = max(card.t for card in pile.state.cards if pile.lies(card) or card.pile == laid[0].pile)
            times |= {move: last_t + _COVERED_S * nth for nth, move in enumerate(run, 1)}
        elif seen:
            until_t = laid[seen].t
            since_t = max([laid[seen - 1].t, *(card.lifted_t for card in laid[:seen] if card.lifted_t <= until_t)])
            step_s = (until_t - since_t) / (len(run) + 1)
            step_s = min(step_s, _COVERED_S) if len(run) <= _FEW else step_s
            times |= {move: until_t - step_s * nth for nth, move in enumerate(run[::-1], 1)}
    return times
