"""One pile as the game saw it and as it was dealt out: which cards it holds, and how surely each lay on the next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from referee.game import readings
from referee.game.cards import Belief, Card
from referee.game.dealing import DealtCard, Stack
from referee.game.decision import weighed
from referee.game.moves import Placement
from referee.game.pair_hmm import Alignment, Gap, Listing, Move
from referee.game.stacks import Match
from referee.game.state import Laid, State

_UNNOTICED, _INVENTED, _NOT_LIFTED = 0.01, 0.002, 0.02
"""How often a game, with no sign of it, misses a card, reports one that was not played, or a takeback that was none."""
_STUCK, _OUT_OF_TURN = 0.02, 0.00005
"""How often a card is dealt stuck under the next, or with no sign of it in the wrong place."""
_READ_TWICE = 0.03
"""How often a wrong reading is of a card that was read already."""
_ANOTHER_TOO, _BROKEN_OFF = 0.1, 0.7
"""The odds that a further card is missed where one was: within a pile, and at an end of it."""
_LEGAL_ODDS = 6.0
"""How much likelier a card is to follow one that it matches than one that it does not, at the usual rate of fouls."""
_ROOMY_S = 1.2
"""Between two cards that land sooner after each other, there is little time for several more."""
_INTERRUPTED_ABOVE = 0.1
_NEVER_COMPARED = 0.1
"""The chance that two cards are alike despite their names, if neither film compared their pixels."""
_PLAINLY, _AGREE_ABOVE = 0.9, 5.0
_SAME_NAME = 30.0
"""The odds that two readings alike are of one card."""


class Link(NamedTuple):
    """The chances that a card lay directly on another, that an unseen one is between, and that they share nothing."""

    direct: float
    unseen: float
    distinct: float


class _Showing(NamedTuple):
    """`turn` is its index in the stack. A card that may have been dropped earlier and put back late is listed twice."""

    card: DealtCard
    turn: int
    weight: float
    unseen: float
    false: float
    """The odds that it is no further card of the pile."""

    @classmethod
    def of(cls, stack: Stack, turn: int) -> "_Showing":
        """One in doubt may be a second, wrong reading of its neighbour. A plain reading is seldom wrong in two ways."""
        card, belief = stack[turn], stack[turn].sighting.belief
        beside = (stack[at].sighting.belief.card for at in (turn - 1, turn + 1) if 0 <= at < len(stack))
        unlike = all(belief.card and other and len(belief.card.shared(other)) < 2 for other in beside)
        doubt = 1 - belief.confidence
        doubt *= min(1.0, doubt / (1 - _PLAINLY)) if unlike else 1.0
        return cls(card, turn, 1 - card.stray, card.unseen, card.stray + _OUT_OF_TURN + _READ_TWICE * doubt)


def plainly(belief: Belief) -> Card | None:
    return belief.card if belief.confidence > _PLAINLY else None


class PileCheck:
    """`laid` is every card that came onto the pile, and `cards` those that it holds, both from the bottom up.

    Each of `cards` has an index into `laid` first, and one of the dealing second. It may lack either.
    """

    def __init__(self, state: State, pile: int, match: Match) -> None:
        self.state, self.match = state, match
        self.laid = [card for card in state.cards if card.pile == pile]
        stayed = list(map(self._stayed, self.laid))
        self._game = Listing(stayed, [1 - chance for chance in stayed], self._game_gaps())
        self._misnamed = [False] * len(self.laid)
        self._list([_Showing.of(match.cards, turn) for turn in range(len(match.cards))])

    def lies(self, card: Laid) -> bool:
        """Whether the game has it in the pile to the end."""
        return card in self.state.piles[card.pile]

    def _stayed(self, card: Laid) -> float:
        if not card.placement:
            return 1.0
        if not self.lies(card):
            return _NOT_LIFTED
        if card.facts.landing.source == "said":
            return 1 - _INVENTED / 10
        return max(0.05, card.placement.played * (1 - self.lifted_unseen(card)) - _INVENTED)

    def is_beyond_doubt(self, card: Move) -> bool:
        """It was dealt out, or else was so plainly played and left there that it must have stuck to another."""
        return card.second is not None or self._game.false[card.first or 0] < 2 * _INVENTED

    def lifted_unseen(self, card: Laid) -> float:
        """Only a foul is taken back, and then the next card can hardly be seen to land straight on it."""
        if not card.play or card.play.verdict == "legal" or not card.card:
            return 0.0
        above = next((other.placement for other in self.laid if other.beneath is card), None)
        return 0.003 + 0.3 * (1 - above.direct if above else 0.1)

    def chance_lifted(self, card: Laid) -> float:
        """That a card which is not in the pile was played and taken back, rather than only held over it."""
        played = card.placement.played if card.placement else 0.0
        lifted = played * self.lifted_unseen(card)
        return lifted / (lifted + 1 - played + _INVENTED)

    def _game_gaps(self) -> list[Gap]:
        gaps = [Gap(_UNNOTICED, _BROKEN_OFF) if self.state.fresh else Gap(1, 1)]
        for before, card in pairwise(self.laid):
            unseen = min(0.7, (card.placement.unseen if card.placement else 0.0) + _UNNOTICED)
            room = min(1.0, ((card.t - before.t) / _ROOMY_S) ** 2 + 0.05)
            blind = any(before.t < t <= card.t + _ROOMY_S for t in self.state.blackouts_t)
            gaps.append(Gap(1, _BROKEN_OFF) if blind else Gap(unseen / (1 - unseen), room * _ANOTHER_TOO))
        return [*gaps, Gap(3 * _UNNOTICED, _BROKEN_OFF)]

    def _list(self, showings: list[_Showing]) -> None:
        """Aligns the game with these, which are in the order of the dealing."""
        way = -1 if self.match.from_top else 1
        self._dealt = showings[::way]
        self._names = [shown.card.sighting.belief.card for shown in self._dealt]
        self._twice = {name for name, times in Counter(self._names).items() if name and times > 1}
        false = [1.0 if self._names[j] in self._twice else shown.false for j, shown in enumerate(self._dealt)]
        unseen = [min(0.7, shown.unseen + _STUCK) for shown in showings[1:]][::way]
        end = Gap(2 * _STUCK, _BROKEN_OFF)
        gaps = [end, *(Gap(chance / (1 - chance), _ANOTHER_TOO) for chance in unseen), end]
        self._dealing = Listing([shown.weight for shown in self._dealt], false, gaps)
        beliefs = [shown.card.sighting.belief for shown in self._dealt]
        self._alike = readings.likeness([card.belief for card in self.laid], beliefs)
        for i in (i for i, misnamed in enumerate(self._misnamed) if misnamed):
            self._alike[i] = [_AGREE_ABOVE] * len(beliefs)
        self._align()

    def _align(self) -> None:
        self.alignment = Alignment(self._game, self._dealing, self._alike)
        self.cards = [move for move in self.alignment.best if move.real]

    # No card is in two places

    def _unpaired(self, side: int) -> list[int]:
        """The entries of the game (0) or of the dealing (1) for which the other has no like reading."""
        return [index for move in self.alignment.best if not self._agree(move) and (index := move[side]) is not None]

    def _agree(self, card: Move) -> bool:
        return (
            card.first is not None and card.second is not None and self._alike[card.first][card.second] > _AGREE_ABOVE
        )

    @property
    def paired(self) -> set[Card | None]:
        return {self.belief(card).card for card in self.cards if self._agree(card)} - {None}

    @property
    def only_played(self) -> set[Card | None]:
        """A foul is left out, since it may have been taken back unseen and played again."""
        cards = (self.laid[i] for i in self._unpaired(0))
        return {plainly(card.belief) for card in cards if self.lies(card) and self.lifted_unseen(card) < 0.03} - {None}

    @property
    def only_dealt(self) -> set[Card | None]:
        return {plainly(self._dealt[j].card.sighting.belief) for j in self._unpaired(1)} - {None}

    def reconsider(self, paired: set[Card | None], displaced: set[Card | None]) -> None:
        """`paired` are the cards that both films have in one place, and `displaced` those that they have in two."""
        real, placed = list(self._game.real), paired | displaced
        for i in self._unpaired(0):
            if (name := plainly(self.laid[i].belief)) in paired:  # It was taken back, was no card, or was another.
                real[i], self._misnamed[i] = real[i] / _SAME_NAME, True
            real[i] /= _STUCK if name in displaced else 1
        game, self._game = self._game, replace(self._game, real=real)
        showings = self._with_drops(self.only_dealt - placed)
        if len(showings) > len(self._dealt) or any(self._misnamed):
            self._list(showings)
        false, unpaired = list(self._dealing.false), self._unpaired(1)
        for j, shown in enumerate(self._dealt):
            if self._names[j] in placed:
                false[j] = _SAME_NAME if j in unpaired else shown.false
        for name in self._twice - placed:
            for j, odds in self._once_only([j for j, other in enumerate(self._names) if other == name]).items():
                false[j] = odds
        if game != self._game or false != self._dealing.false:
            self._dealing = replace(self._dealing, false=false)
            self._align()

    def _with_drops(self, unplaced: set[Card | None]) -> list[_Showing]:
        """A card that the game never saw may belong where the dealing was interrupted, and have been put back late."""
        shown = sorted(self._dealt, key=lambda showing: showing.turn)
        late = [showing for showing in shown if showing.card.sighting.belief.card in unplaced]
        listed = []
        for showing in shown:
            if showing.turn and showing.unseen > _INTERRUPTED_ABOVE:
                dropped = (card for card in late if card.turn > showing.turn)
                listed += [card._replace(weight=0.3 * showing.unseen, unseen=0.0) for card in dropped][:3]
            listed.append(showing)
        return listed

    def _once_only(self, showings: list[int]) -> dict[int, float]:
        """The weights of being false with which just one of them is real. It is likelier where it can be played."""
        alone = {j: min(0.999, self.alignment.chance(self._shows({j}))) + 1e-9 for j in showings}
        odds = {j: chance / (1 - chance) for j, chance in alone.items()}
        fits = {j: odds[j] * self._fit(j) for j in showings}
        shares = {j: min(0.999, fit / sum(fits.values())) for j, fit in fits.items()}
        return {j: odds[j] * (1 - share) / share for j, share in shares.items()}

    def _fit(self, j: int) -> float:
        """How much likelier the plays are with this card among them."""

        def follows(a: Belief, b: Belief) -> float:
            return 1 - a.chances(b, self.state.rules.matches)[1] * (1 - 1 / _LEGAL_ODDS)

        others = [(k, shown.card.sighting.belief) for k, shown in enumerate(self._dealt) if shown.weight > 0.5]
        below = next((belief for k, belief in reversed(others) if k < j), Belief())
        above, own = next((belief for k, belief in others if k > j), Belief()), self._dealt[j].card.sighting.belief
        return follows(below, own) * follows(own, above) / follows(below, above)

    # What is known of each card

    @property
    def whole(self) -> bool:
        """It was dealt out from end to end, though a first or a last card may have stuck."""
        return all(any(card.second is not None for card in end) for end in (self.cards[:2], self.cards[-2:]))

    @property
    def lags_s(self) -> list[float]:
        """For each card that both films have, how much later in its film it was dealt out than it was played."""
        both = (card for card in self.cards if card.first and card.second is not None)
        return [self._dealt[card.second or 0].card.t - self.laid[card.first or 0].t for card in both]

    def belief(self, card: Move) -> Belief:
        played = Belief() if card.first is None or self._misnamed[card.first] else self.laid[card.first].belief
        if card.second is None or (card.first is not None and self.laid[card.first].facts.card.source == "said"):
            return played
        return readings.combined(self._dealt[card.second].card.sighting.belief, played)

    @staticmethod
    def _shows(showings: set[int]) -> Callable[[Move], bool]:
        return lambda move: move.real and move.second in showings

    def _is(self, card: Move) -> Callable[[Move], bool]:
        """Tells the moves that make a real card of this one, however it is paired and whichever showing it is."""
        if card.second is None:
            return lambda move: move.real and move.first == card.first
        name = self._names[card.second]
        return self._shows({card.second} | {j for j, other in enumerate(self._names) if name and other == name})

    def chance(self, card: Move) -> float:
        """That it is in the pile. One that only the dealing has is less likely if it would make a foul."""
        chance = self.alignment.chance(self._is(card))
        fit = min(1.0, self._fit(card.second)) if card.first is None and card.second is not None else 1.0
        return weighed(chance, fit)

    def chance_of_top(self, card: Move, then: int) -> float:
        """That it was the pile's top when that one of `laid` came, or else under cards that were taken back."""
        return self.alignment.chance_in_turn(self._is(card), lambda move: move.first == then)

    def link(self, below: Move, card: Move, hiding: float) -> Link:
        """`hiding` scales the odds of one more card that the dealing missed."""
        adjacent = self.alignment.chance_in_turn(self._is(below), self._is(card))
        hidden = hiding * self._left_out(0, below, card) * self._left_out(1, below, card)
        distinct = self.belief(card).chances(self.belief(below), self.state.rules.matches)[1]
        excuse = 1 + (_LEGAL_ODDS - 1) * distinct  # With another card between them, there need be no foul.
        compared = self._compared(below, card)  # Then the game's own chance of an unseen card allows for that.
        hidden *= excuse**0.5 if compared else excuse
        absent = min(1 - adjacent, sum(1 - self.alignment.chance(self._is(each)) for each in (below, card)))
        parted = (1 - adjacent - absent) * (1.0 if None in (below.second, card.second) else min(1.0, hiding))
        total = adjacent + hidden + (absent + parted) * excuse
        return Link(adjacent / total, hidden / total, distinct * (1 - self._looks_alike(below, card)))

    def _left_out(self, side: int, below: Move, card: Move) -> float:
        """The odds that the game (0) or the dealing (1) left out a card between these two."""
        best, gaps = self.alignment.best, (self._game, self._dealing)[side].gaps
        start, end = (
            sum(move[side] is not None for move in best[:at]) for at in (best.index(below) + 1, best.index(card))
        )
        beside_another = below[side] is None or card[side] is None
        return max(gap[beside_another] for gap in gaps[start : end + 1])

    def _looks_alike(self, below: Move, card: Move) -> float:
        """By their pixels, in whichever film saw the two better."""
        chance = _NEVER_COMPARED
        if below.second is not None and card.second is not None:
            earlier, later = sorted((self._dealt[below.second], self._dealt[card.second]), key=lambda s: s.turn)
            chance = (*later.card.alike[later.turn - earlier.turn - 1 :], chance)[0]
        if (move := self._compared(below, card)) and move.distinct is not None:
            chance = min(chance, 1 - move.distinct)
        return chance

    def _compared(self, below: Move, card: Move) -> Placement | None:
        """The upper one's placement, if the game saw it land on the other and gave both the names that they have."""
        if card.first is None or below.first is None:
            return None
        laid, under = self.laid[card.first], self.laid[below.first]
        as_named = (laid.card, under.card) == (self.belief(card).card, self.belief(below).card)
        return laid.placement if laid.beneath is under and as_named else None
