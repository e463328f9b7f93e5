"""Checks a game against its piles, dealt out again: names its cards, adds those never seen, and drops phantoms.

Like all hindsight it only changes chances, and the judge then rules at the same standard of proof as at the table.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from referee.errors import RefereeError
from referee.game import readings, stacks
from referee.game.cards import Belief, Card
from referee.game.dealing import Dealing, DealtCard
from referee.game.facts import Fact
from referee.game.moves import Placement, Sighting
from referee.game.pair_hmm import Alignment, Gap, Listing, Move
from referee.game.state import Laid, State
from referee.game.steps import Change, Deletion, Insertion, Key, Revision, unseen_number
from referee.messages import _

# What goes wrong in a game with no sign of it, for each card.
_UNNOTICED = 0.015
_INVENTED = 0.003
_NOT_LIFTED = 0.02
_FOUL_LIFTED = 0.03
# And in a dealing.
_STUCK = 0.015
_OUT_OF_TURN = 0.001
_SHOWN_TWICE = 0.5
_ANOTHER_TOO, _BROKEN_OFF = 0.15, 0.7
"""The odds that a further card is missed where one was: within a pile, and at an end of it."""
_LEGAL_ODDS = 5.0
"""How much better an unseen card between them explains two cards that do not match, at the usual rate of fouls."""
_PLAINLY = 0.9
_FOUND_ABOVE = 0.97
_JUST_BEFORE_S = 0.3
"""A card is missed mostly because the next covers it at once."""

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
    """`state` is the game without this dealing. Raises PilesRefused."""
    laid = [[card for card in state.cards if card.pile == pile] for pile in range(state.players)]
    matches = stacks.matched([[card.belief for card in pile] for pile in state.piles], dealing.stacks)
    piles = [_Pile(state, cards, match) for cards, match in zip(laid, matches, strict=True)]
    dealt = [pile for pile in piles if pile.dealt and pile.alignment.odds > 1]
    used = {place for pile in dealt for place in pile.match.places}
    others = [stack for place, stack in enumerate(dealing.stacks) if place not in used]
    displaced = _each_card_once(dealt)
    _refuse_unless_these(state, dealing, dealt, others, displaced)
    in_piles = {card.card for card in state.cards if card.lifted_t > state.record.last_t}
    in_piles |= {card.sighting.belief.card for pile in dealt for card in pile.dealt}
    names = [{_plain(card.sighting.belief) for card in stack if card.stray < 0.1} - {None} for stack in others]
    leftover = len(set().union(*(cards for cards in names if not cards & in_piles)))
    whole = len(dealt) == len(piles) and all(pile.whole for pile in dealt)
    spare = sum(state.rules.dealt(state.players)) - sum(len(pile.cards) for pile in dealt)
    hiding = _room_to_hide(spare, leftover, state.players) if whole else 1.0
    shown = [sum(card.second is not None for card in pile.cards) if pile in dealt else 0 for pile in piles]
    held = [len(pile.cards if pile in dealt else state.piles[index]) for index, pile in enumerate(piles)]
    changes = [change for pile in dealt for change in pile.changes(hiding)]
    return Check(changes, tuple(shown), tuple(a - b for a, b in zip(held, shown, strict=True)), leftover, whole)


def _plain(belief: Belief) -> Card | None:
    return belief.card if belief.confidence > _PLAINLY else None


def _room_to_hide(spare: int, leftover: int, players: int) -> float:
    """What the count makes of the odds that both films missed a card. `spare` cards are in no pile, as far as known."""
    unshown = spare - max(leftover, players - 1)
    return 0.1 if unshown == 0 else 4.0 if unshown == 1 and leftover else 1.0


def _refuse_unless_these(
    state: State, dealing: Dealing, dealt: list["_Pile"], others: list[tuple[DealtCard, ...]], displaced: int
) -> None:
    """One pile alone may be checked, but not beside a stack that fails to be the other."""
    paired = sum(card.first is not None and card.second is not None for pile in dealt for card in pile.cards)
    failed = [stack for stack in others if len(stack) > 3] if len(dealt) < state.players else []
    if dealt and not failed and displaced <= max(3, paired / 6):
        return
    names = [name for stack in failed or dealing.stacks for card in stack if (name := card.sighting.belief.card)]
    if len(names) < 4:
        raise PilesRefused(_("No pile was seen being dealt out. Lay the cards face up under the camera, one by one."))
    piles = [{card.card for card in pile} for pile in state.piles]
    if displaced > 3 or sum(name in set().union(*piles) for name in names) > 0.6 * len(names):
        raise PilesRefused(
            _("These cards are not in the order in which they were played, so the piles cannot be checked.")
        )
    raise PilesRefused(_("These are not the cards of this game's piles, so nothing was changed."))


def _each_card_once(piles: list["_Pile"]) -> int:
    """No card is in two places, so the piles are aligned again with that in mind. Gives how many were out of turn."""
    paired = {pile.name(card) for pile in piles for card in pile.cards if None not in card}
    only_dealt = {_plain(pile.dealt[j].sighting.belief) for pile in piles for j in pile.unpaired(1)}
    only_played = {
        _plain(card.belief)
        for pile in piles
        for card in (pile.laid[i] for i in pile.unpaired(0))
        if card in pile.state.piles[card.pile] and not card.is_foul
    }
    displaced = (only_dealt & only_played) - paired - {None}
    for pile in piles:
        pile.reconsider(paired - {None}, displaced)
    return len(displaced)


class _Pile:
    """One pile's two lists, from the bottom up: every card that was `laid` in the game, and those `dealt` out."""

    def __init__(self, state: State, laid: list[Laid], match: stacks.Match) -> None:
        self.state, self.laid, self.match = state, laid, match
        self.dealt = match.cards[::-1] if match.from_top else match.cards
        self._alike = readings.likeness([card.belief for card in laid], [card.sighting.belief for card in self.dealt])
        self._names = [card.sighting.belief.card for card in self.dealt]
        self._twice = {name for name, times in Counter(self._names).items() if name and times > 1}
        stayed = list(map(self._stayed, laid))
        self._game = Listing(stayed, [1 - chance for chance in stayed], self._game_gaps())
        false = [
            card.stray + _OUT_OF_TURN + _SHOWN_TWICE * (name in self._twice)
            for card, name in zip(self.dealt, self._names, strict=True)
        ]
        self._dealing = Listing([1 - card.stray for card in self.dealt], false, self._dealing_gaps())
        self._align()

    def _align(self) -> None:
        self.alignment = Alignment(self._game, self._dealing, self._alike)
        self.cards = [move for move in self.alignment.best if move.real]

    def _stayed(self, card: Laid) -> float:
        if not card.placement:
            return 1.0
        if card not in self.state.piles[card.pile]:
            return _NOT_LIFTED
        if card.facts.landing.source == "said":
            return 1 - _INVENTED / 10
        suspect = card.play is not None and card.play.verdict != "legal"
        return max(0.05, (card.placement.played or 0.0) - _INVENTED - _FOUL_LIFTED * suspect)

    def _game_gaps(self) -> list[Gap]:
        gaps = [Gap(_UNNOTICED, _ANOTHER_TOO) if self.state.fresh else Gap(1, 1)]
        for card in self.laid[1:]:
            unseen = min(0.7, (card.placement.unseen if card.placement else 0.0) + _UNNOTICED)
            gaps.append(Gap(unseen / (1 - unseen), max(_ANOTHER_TOO, unseen)))
        return [*gaps, Gap(3 * _UNNOTICED, _BROKEN_OFF)]

    def _dealing_gaps(self) -> list[Gap]:
        unseen = [min(0.7, card.unseen + _STUCK) for card in self.match.cards[1:]]
        gaps = [Gap(chance / (1 - chance), _ANOTHER_TOO) for chance in unseen]
        end = Gap(2 * _STUCK, _BROKEN_OFF)
        return [end, *(gaps[::-1] if self.match.from_top else gaps), end]

    @property
    def whole(self) -> bool:
        """A first or a last card may have stuck, but no more."""
        ends = self.cards[:2], self.cards[-2:]
        return all(any(card.second is not None for card in end) for end in ends)

    def unpaired(self, side: int) -> list[int]:
        """The entries of the game (0) or of the dealing (1) that the other list lacks."""
        return [index for move in self.alignment.best if None in move and (index := move[side]) is not None]

    def name(self, card: Move) -> Card | None:
        return self._belief(card).card

    def reconsider(self, paired: set[Card | None], displaced: set[Card | None]) -> None:
        """`paired` are the cards that both lists have in one place, and `displaced` those that they have in two."""
        real, false = list(self._game.real), list(self._dealing.false)
        for i in self.unpaired(0):
            name = _plain(self.laid[i].belief)
            real[i] *= 0.03 if name in paired else 1 / _STUCK if name in displaced else 1
        for j in self.unpaired(1):
            if self._names[j] in paired | displaced:
                false[j] += 10
            elif self._names[j] in self._twice:  # One of its showings is real.
                false[j] *= min(1.0, self.alignment.chance(self._is(Move(None, j, True))))
        if (real, false) != (self._game.real, self._dealing.false):
            self._game, self._dealing = replace(self._game, real=real), replace(self._dealing, false=false)
            self._align()

    def _is(self, card: Move) -> Callable[[Move], bool]:
        """Tells the moves that make a real card of this one, however it is paired and whichever showing it is."""
        if card.second is None:
            return lambda move: move.real and move.first == card.first
        name = self._names[card.second]
        same = {j for j, other in enumerate(self._names) if j == card.second or (name and other == name)}
        return lambda move: move.real and move.second in same

    def _belief(self, card: Move) -> Belief:
        played = Belief() if card.first is None else self.laid[card.first].belief
        if card.second is None or (card.first is not None and self.laid[card.first].facts.card.source == "said"):
            return played
        return readings.combined(self.dealt[card.second].sighting.belief, played)

    # What follows for the game

    def changes(self, hiding: float) -> Iterator[Change]:
        """`hiding` scales the odds of a card that both films missed."""
        keys, times = self._keys(), self._times()
        below: Move | None = None
        for move in self.alignment.best:
            if move.real:
                yield from self._real(move, below, keys, times, hiding)
                below = move
            elif move.first is not None and below:
                yield from self._not_in_the_pile(move.first, below, keys[below])

    def _keys(self) -> dict[Move, Key]:
        """The bottom card is the opening one, also if the game was taken to open with a later card."""
        opening, keys, found = self.laid[0].key, dict[Move, Key](), 0
        above = opening
        for card in self.cards:
            if not keys or card.first:
                above, found = self.laid[card.first if keys and card.first else 0].key, 0
            found += bool(keys) and not card.first
            keys[card] = Key(unseen_number(above, found), opening.pile) if found else above
        return keys

    def _times(self) -> dict[Move, float]:
        """A place in the order of play for each card that has no landing."""
        times, since_t, last = dict[Move, float](), self.laid[0].t, -1
        used = (move for move in self.alignment.best if move.real or move.first is not None)
        for unseen, moves in groupby(used, lambda move: move.first is None):
            run = list(moves)
            if not unseen:
                last = run[-1].first or 0
                times |= dict.fromkeys(run, self.laid[0].t)
                continue
            lifted_t = (card.lifted_t for card in self.laid[: last + 1])
            until_t = self.laid[last + 1].t if last + 1 < len(self.laid) else self.state.record.last_t
            since_t = max([self.laid[max(0, last)].t, *(t for t in lifted_t if t <= until_t)])
            step_s = max(0.0, until_t - since_t) / (len(run) + 1)
            if last + 1 == len(self.laid):
                times |= {move: since_t + min(step_s, 1.0) * nth for nth, move in enumerate(run, 1)}
            else:
                first_s = min(step_s, _JUST_BEFORE_S)
                times |= {move: until_t - first_s - step_s * nth for nth, move in enumerate(run[::-1])}
        return times

    def _real(
        self, card: Move, below: Move | None, keys: dict[Move, Key], times: dict[Move, float], hiding: float
    ) -> Iterator[Change]:
        key, belief, there = keys[card], self._belief(card), self.alignment.chance(self._is(card))
        fact = _SHOWN if card.second is not None and there > _FOUND_ABOVE else _LIKELY
        laid = self.laid[card.first] if card.first else None
        if laid and laid not in self.state.piles[laid.pile]:
            yield from self._never_lifted(laid)
        if not below:
            yield Revision(key, fact, belief)
            return
        direct, unseen, distinct = self._link(below, card, hiding)
        if not laid:
            t, sighting = times[card], Sighting(belief, (), times[card])
            move = Placement(
                t, t, key.pile, None, sighting, direct=direct, distinct=distinct, played=there, seat_chance=0.0,
                unseen=unseen,
            )  # fmt: skip
            yield Insertion(key.move, move, fact, keys[below])
        elif card.second is None or below.second is None:  # The dealing has no word on this pair.
            yield Revision(key, fact, None if card.second is None else belief, played=there)
        else:
            yield Revision(
                key, fact, belief, played=there, beneath=keys[below], direct=direct, unseen=unseen, distinct=distinct,
                caution="",
            )  # fmt: skip

    def _never_lifted(self, card: Laid) -> Iterator[Change]:
        for event in self.state.events:
            if event.event == "takeback" and event.t == card.lifted_t:
                yield Deletion(event.move)  # type: ignore[attr-defined]

    def _link(self, below: Move, card: Move, hiding: float) -> tuple[float, float, float]:
        """The chances that it lay directly on that card, that an unseen one is between, and that they share nothing."""
        adjacent = self.alignment.chance_in_turn(self._is(below), self._is(card))
        in_game, in_dealing = _between(self._game, below.first, card.first), _between(self._dealing, below[1], card[1])
        hidden = in_game * in_dealing * hiding
        distinct = self._belief(card).chances(self._belief(below), self.state.rules.matches)[1]
        direct = adjacent / (adjacent + (hidden + 1 - adjacent) * (1 + (_LEGAL_ODDS - 1) * distinct))
        return direct, hidden / (1 + hidden), distinct * (1 - self._looks_alike(below, card))

    def _looks_alike(self, below: Move, card: Move) -> float:
        """By their pixels, in whichever film compared the two."""
        chances = [0.1]
        if below.second is not None and card.second == below.second + 1:
            chances = [self.dealt[below.second if self.match.from_top else card.second].alike]
        if card.first and below.first is not None:
            laid, under = self.laid[card.first], self.laid[below.first]
            as_named = (laid.card, under.card) == (self.name(card), self.name(below))
            if laid.beneath is under and as_named and laid.placement and laid.placement.distinct is not None:
                chances.append(1 - laid.placement.distinct)
        return min(chances)

    def _not_in_the_pile(self, index: int, below: Move, beneath: Key) -> Iterator[Change]:
        card = self.laid[index]
        if card in self.state.piles[card.pile]:
            if card.facts.landing.source != "said":
                yield Deletion(card.move)
        elif card.placement and card.beneath and card.beneath.key == beneath and below.second is not None:
            # A card that lay unseen beneath it would still be in the pile.
            move, clear = card.placement, self.alignment.chance_in_turn(self._is(below), lambda m: m.first == index)
            unseen = move.unseen * 0.1 + 1 - clear
            as_named = card.beneath.card == self.name(below)
            yield Revision(
                card.key, _LIKELY, beneath=beneath, direct=max(0.0, (move.played or 0.0) - unseen), unseen=0.0,
                distinct=move.distinct if as_named else None,
            )  # fmt: skip


def _between(listing: Listing, below: int | None, above: int | None) -> float:
    """The odds that a list left out a card between two others. Either is None if it left that one out too."""
    if below is None or above is None:
        return _ANOTHER_TOO
    return sum(gap.first for gap in listing.gaps[below + 1 : above + 1])
