"""Hindsight: what the whole game shows of each card, as revisions for the judge.

It only changes readings and chances. The judge then rules on them at the same standard of proof as at the table.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from referee.game.cards import SURE_ABOVE, Belief
from referee.game.decision import ACCUSE_ABOVE, CLEAR_ABOVE, weighed
from referee.game.facts import SEEN, Fact
from referee.game.ledger import Tally
from referee.game.moves import Placement, Reading, Removal, Reread
from referee.game.record import Whistle
from referee.game.state import Laid, State
from referee.game.steps import Change, Deletion, Key, Revision
from referee.messages import _

_MOST_RULED_OUT = 0.65
"""If a reading was mostly for a card that it cannot be, the picture misled, and its runner-up is no better."""
_NAMES_ALONE = 0.99
"""How often two cards whose names surely differ do differ, if their pixels were never compared."""
_SECOND_GUESS = 0.9
"""The same if one name overturns another, or was found by elimination. That may raise a question, but never accuse."""
_LIFTED_TOGETHER = 0.02
"""How often a card that nobody saw is lifted off with the one on top of it."""
_TAKEN_BACK = 10.0
"""How much oftener a foul is taken back for good than a legal card is. It is a guess, with a wide margin."""
_LAIN_S, _LONG_HELD = 1.0, 0.2
"""Players need that long to notice a foul, and it is that factor on the odds that the card was only held there."""
_WENT_WITH_THE_NEXT = 3.0
"""The factor on the same odds if it went with the card on top of it, though nobody was told to lift it."""
_MAYBE_OVER, _NO_CARD, _MENDED_ABOVE = 0.03, 0.1, 0.8

_READ_LATER = Fact("inferred", how=_("It was read plainly later in the game."))
_UNCOVERED = Fact("inferred", how=_("When it was taken back, the card beneath it showed."))
_OWNED_UP = Fact("inferred", how=_("The players took it back."))
_PLAYED_ON = Fact("inferred", how=_("The next card was played on it, so it was not just held there."))
_COUNTED = Fact("inferred", how=_("It follows from the number of cards that each player laid."))


@dataclass(frozen=True)
class _Odds:
    """Factors on the odds of each way in which a card may not have been played straight on the one beneath."""

    unplayed: float = 1.0
    unseen: float = 1.0
    beneath_unplayed: float = 1.0
    otherwise: float = 1.0


def from_double_lifts(state: State) -> list[Change]:
    """An unread card that was only inferred from the next, and went when that was lifted, was probably never there."""
    changes: list[Change] = []
    for laid in state.cards:
        move, under = laid.placement, laid.beneath
        if not (move and under and under.placement and under.beneath) or under.card or _was_said(under):
            continue
        if under.placement.decided == move.decided and _lifted_with(state, laid) == [under, laid]:
            there = weighed(under.placement.played, _LIFTED_TOGETHER)
            if there < _NO_CARD and (shown := _shown_after(state, laid)) and shown.card == under.beneath.card:
                direct = move.played * (1 - there)
                changes += [Deletion(under.move), Revision(laid.key, beneath=under.beneath.key, direct=direct)]
    return changes


def from_the_pictures(state: State) -> list[Change]:
    """Later readings, the deck's having no card twice, takebacks, and the cards that were played on top."""
    readings = {laid.key: _best_reading(state, laid) for laid in state.cards}
    lying = {key: belief for key, (belief, _fact) in readings.items()}
    eliminated = {laid.key: found for laid in state.cards if (found := _by_elimination(state, laid, lying))}
    readings |= eliminated
    changes: list[Change] = [Revision(key, fact, belief) for key, (belief, fact) in readings.items()]
    covered_by = {laid.beneath.key: laid for laid in state.cards if laid.beneath}
    for laid in state.cards:
        if not ((move := laid.placement) and laid.beneath and laid.facts.landing.source == "seen"):
            continue
        if (again := _reread(state, laid)) and again.seat and laid.facts.seat.source == "seen":
            changes.append(Revision(laid.key, seat=again.seat, seat_chance=again.seat_chance))
        lifted = _lifted_with(state, laid)
        if alone := len(lifted) == 1:  # A reset is taken back only if somebody finds that they can play after all.
            changes.append(Revision(laid.key, no_reset=True, caution=None if laid.play else "maybe-reset"))
        odds, fact = _Odds(), laid.facts.link
        if owned_up := alone and _owned_up(state, laid):
            odds, fact = _Odds(unplayed=_LONG_HELD), _OWNED_UP
        if (above := covered_by.get(laid.key)) and above.placement and above.placement.decided > move.decided:
            odds, fact = _Odds(unplayed=max(0.05, 1 - above.placement.direct)), _PLAYED_ON
        if above in lifted and not _was_whistled(state, laid):
            odds, fact = _Odds(unplayed=_WENT_WITH_THE_NEXT), laid.facts.link
        under, how_read = readings[laid.beneath.key]
        if how_read == SEEN and laid.on.card not in (None, under.card):  # Which of the two it lay on is unknown.
            continue
        if alone and (shown := _shown_after(state, laid)):
            if shown.card != under.card:
                continue
            odds, fact = replace(odds, unseen=_LIFTED_TOGETHER, otherwise=_LIFTED_TOGETHER), _UNCOVERED
            move = replace(move, direct=move.direct or move.played / 2)
        guessed = bool({laid.key, laid.beneath.key} & eliminated.keys())
        distinct = _distinct(state, laid, readings[laid.key][0], under, guessed, _TAKEN_BACK if owned_up else 1.0)
        changes.append(replace(_reweighed(laid, move, odds, fact), distinct=distinct))
    return changes


def from_the_count(state: State, tally: Tally) -> list[Change]:
    """Whoever went out laid exactly their deal, which tells of seats, of phantoms and of cards that nobody saw."""
    ways = {about: chances for about, chances in zip(tally.about, tally.outcome.ways, strict=True) if about}
    before = {about: line for about, line in zip(tally.about, tally.lines, strict=True) if about}

    def factor(key: Key, kind: str) -> float:
        """On the odds of the line's last way, which is that there was no card."""
        if (key, kind) not in ways:
            return 1.0
        now, then = ways[key, kind], before[key, kind].ways[-1].chance
        return _odds(now[-1] / (sum(now) or 1)) / _odds(then)

    changes: list[Change] = []
    gone: dict[Key, float] = {}
    for laid in state.cards:
        if not ((move := laid.placement) and laid.beneath):
            continue
        if chances := ways.get((laid.key, "card")):
            played, over = sum(chances[:-1]), 1 - sum(chances)
            if played < _NO_CARD * (1 - over) and laid.facts.landing.source == "seen" and not _was_said(laid):
                gone[laid.key] = played
                changes.append(Deletion(laid.move))
                continue
            changes += _seat(state, laid, chances[:-1])
            if over > _MAYBE_OVER and laid.facts.landing.source != "said":
                changes.append(Revision(laid.key, caution="maybe-over"))
        if laid.beneath.key in gone and laid.beneath.beneath:
            direct = min(_SECOND_GUESS, move.played * (1 - gone[laid.beneath.key]) * (1 - move.unseen))
            changes.append(Revision(laid.key, _COUNTED, beneath=laid.beneath.beneath.key, direct=direct))
        elif laid.facts.link.source != "said":
            odds = _Odds(factor(laid.key, "card"), 1 / factor(laid.key, "unseen"), factor(laid.beneath.key, "card"))
            fact = _COUNTED if laid.facts.link == SEEN else laid.facts.link
            changes.append(replace(_reweighed(laid, move, odds, fact), distinct=move.distinct, on=move.beneath))
    return changes


def _was_said(laid: Laid) -> bool:
    return any(fact.source == "said" for fact in vars(laid.facts).values())


def _odds(chance: float) -> float:
    return max(chance, 1e-9) / max(1 - chance, 1e-9)


def _seat(state: State, laid: Laid, chances: tuple[float, ...]) -> Iterator[Revision]:
    if laid.facts.seat.source == "said" or not (laid.placement and sum(chances)):
        return
    chance, seat = max((chance / sum(chances), seat) for chance, seat in zip(chances, state.seats, strict=True))
    if seat == laid.placement.seat:
        yield Revision(laid.key, seat_chance=chance)
    elif chance > _MENDED_ABOVE or (laid.placement.seat is None and chance > 0.5):
        yield Revision(laid.key, _COUNTED, seat=seat, seat_chance=chance)
    elif laid.placement.seat:
        yield Revision(laid.key, seat_chance=1 - chance)


def _reweighed(laid: Laid, move: Placement, odds: _Odds, fact: Fact) -> Revision:
    """`fact` is noted only where it takes a play that was in doubt over a threshold."""
    assert laid.beneath
    direct, under = move.direct, laid.beneath.placement
    unplayed = min(1 - move.played, 1 - direct)
    unseen = min(move.unseen, 1 - direct - unplayed)
    found_together = under is not None and (under.decided == move.decided or laid.beneath.landed_t is None)
    no_card = min(1 - under.played, 1 - direct - unplayed - unseen) if under and found_together else 0.0
    otherwise = 1 - direct - unplayed - unseen - no_card
    unplayed, unseen = unplayed * odds.unplayed, unseen * odds.unseen
    total = direct + unplayed + unseen + no_card * odds.beneath_unplayed + otherwise * odds.otherwise or 1.0
    needed = CLEAR_ABOVE if laid.belief.chances(laid.on)[0] > CLEAR_ABOVE else ACCUSE_ABOVE
    decisive = laid.play and laid.play.doubt and direct / total > needed
    return Revision(
        laid.key, fact if decisive else laid.facts.link, beneath=laid.beneath.key,
        direct=direct / total, played=1 - unplayed / total, unseen=unseen / total,
    )  # fmt: skip


def _best_reading(state: State, laid: Laid) -> tuple[Belief, Fact]:
    """Of those as it landed, after all its time on top, and with all that the reader has since learnt of the deck.

    A later look that contradicts a plain one was more probably at another card.
    """
    if laid.facts.card.source != "seen":
        return laid.belief, laid.facts.card
    first = laid.placement.sighting if laid.placement else state.record.opening.piles[laid.pile]
    again = _reread(state, laid)
    landed = again.belief if again and again.belief.card else first.belief
    agrees = laid.belief.card == landed.card or (landed.confidence <= SURE_ABOVE and landed is first.belief)
    best = max(landed, laid.belief, key=lambda belief: belief.confidence) if agrees else landed
    return best, _READ_LATER if best.card != first.belief.card else SEEN


def _reread(state: State, laid: Laid) -> Reading | None:
    again = (each for move in reversed(state.record.moves) if isinstance(move, Reread) for each in move.cards)
    found = (each for each in again if (each.pile, each.seen_at) == (laid.pile, laid.sighting.seen_at))
    return next(found, None) if laid.sighting.quad else None


def _by_elimination(state: State, laid: Laid, readings: dict[Key, Belief]) -> tuple[Belief, Fact] | None:
    """No card occurs twice, so this is none of those that lay on the table with it.

    A neighbour is no proof: the doubtful reading may be a glimpse of that very card.
    """
    belief = readings[laid.key]
    if not belief.candidates or belief.confidence > SURE_ABOVE:
        return None
    elsewhere = {
        readings[other.key].card
        for other in state.cards
        if readings[other.key].confidence > SURE_ABOVE and other is not laid.beneath and other.beneath is not laid
        if max(other.t, laid.t) < min(other.lifted_t, laid.lifted_t)
    }
    ruled_out = [(card, chance) for card, chance in belief.candidates if card in elsewhere]
    if not ruled_out or (lost := sum(chance for _card, chance in ruled_out)) > _MOST_RULED_OUT:
        return None
    belief = Belief(tuple((card, p / (1 - lost)) for card, p in belief.candidates if card not in elsewhere))
    how = _("It cannot be {card}, the other likely reading, which lay elsewhere.", card=ruled_out[0][0].words())
    return (belief, Fact("inferred", how=how)) if belief.confidence > SURE_ABOVE else None


def _lifted_with(state: State, laid: Laid) -> list[Laid]:
    """From the bottom up, and with the card itself."""
    return [other for other in state.cards if other.lifted_t == laid.lifted_t < math.inf]


def _was_whistled(state: State, laid: Laid) -> bool:
    return any(isinstance(entry, Whistle) and entry.move == laid.move for entry in state.record.observations)


def _owned_up(state: State, laid: Laid) -> bool:
    """Of a card that was lifted: it lay there first and went for good, though nobody was told to take it back."""
    again = any(other.beneath is laid.beneath and other.card == laid.card for other in state.cards if other.t > laid.t)
    return laid.lifted_t - laid.t > _LAIN_S and not (again or _was_whistled(state, laid))


def _shown_after(state: State, laid: Laid) -> Belief | None:
    """What showed when this card was lifted."""
    lifts = (move for move in state.record.moves if isinstance(move, Removal))
    shown = next((move.uncovered for move in lifts if (move.t, move.pile) == (laid.lifted_t, laid.pile)), None)
    return shown if shown and shown.card else None


def _distinct(state: State, laid: Laid, card: Belief, under: Belief, guessed: bool, factor: float) -> float | None:
    """What the pixels added to the names holds for as long as the names do. `factor` is on the odds."""
    assert laid.placement and laid.beneath
    if "said" in (laid.facts.card.source, laid.beneath.facts.card.source):
        return None
    first, by_pixels = state.record.moves[laid.move], laid.placement.distinct
    assert isinstance(first, Placement)
    upper, lower = _reread(state, laid), _reread(state, laid.beneath)
    as_named = upper and lower and (upper.belief.card, lower.belief.card) == (card.card, under.card)
    if as_named and upper and upper.distinct is not None and by_pixels is not None:
        return weighed(upper.distinct, factor)
    then, on = first.sighting.belief, laid.on
    now = card.chances(under, state.rules.matches)[1]
    if by_pixels is not None and then.card and on.card and (then.card, on.card) == (card.card, under.card):
        before = max(then.chances(on, state.rules.matches)[1], 1e-3)
        return weighed(min(max(by_pixels, now), by_pixels * now / before), factor)
    overturned = any(old.card not in (None, new.card) for old, new in ((then, card), (on, under)))
    return now * _SECOND_GUESS if guessed or overturned else weighed(now * _NAMES_ALONE, factor)
