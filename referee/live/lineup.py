"""Who plays the next game at a live table, and by which rules: the players' choice, within the open match."""

from dataclasses import replace

from referee.books import Fixture
from referee.club.names import key, same_people
from referee.game.rules import Rules


class Lineup:
    """Each method takes the match that the club now has for this table, if any."""

    def __init__(self, rules: Rules, names: tuple[str, ...], names_given: bool, fixture: Fixture | None) -> None:
        """`rules` and, with `names_given`, the names come from the command line, and outrank the match."""
        self.rules, self.names = rules, names
        self._usual_deal = rules.deal
        self._arranged_for: tuple[str, frozenset[str]] | None = None
        self._left_waiting: tuple[str, frozenset[str]] | None = None
        if not fixture:
            return
        strangers = names_given and not same_people(names, fixture.players)
        if strangers or rules.piles not in (None, len(fixture.players)):
            self._left_waiting = _identity(fixture)
        else:
            self.arrange(rules, spelt_as_in(fixture, names) if names_given else fixture.players, fixture)

    def match(self, fixture: Fixture | None) -> Fixture | None:
        """The match that the next game is for. One that others were told to play in place of is left waiting."""
        return None if fixture and _identity(fixture) == self._left_waiting else fixture

    def take_up_match(self) -> None:
        self._left_waiting = None

    def arrange(self, rules: Rules, names: tuple[str, ...], fixture: Fixture | None) -> None:
        """Seats and a deal that are not for the match's players leave it as it is, but the house rules carry over."""
        if not (match := self.match(fixture)):
            self.rules, self.names, self._arranged_for = rules, names, None
        elif same_people(names, match.players):
            self.rules, self.names, self._arranged_for = replace(rules, players=None), names, _identity(match)
        else:
            self.rules = replace(rules, players=self.rules.players, deal=self.rules.deal)

    def reseat(self, names: tuple[str, ...], fixture: Fixture | None) -> None:
        """Each player keeps their own number of cards. A deal that was set for other people goes."""
        rules, before = self.next_game(fixture)
        dealt = dict(zip(map(key, before), rules.deal or (), strict=False))
        if dealt and any(before):
            rules = replace(
                rules, deal=tuple(dealt[key(name)] for name in names) if same_people(names, before) else None
            )
        self.arrange(rules, names, fixture)

    def next_game(self, fixture: Fixture | None) -> tuple[Rules, tuple[str, ...]]:
        """A match decides who plays, though they may swap seats. A deal set for it here outranks its own."""
        if not (match := self.match(fixture)):
            return self.rules, self.names
        arranged = self._arranged_for == _identity(match) and same_people(self.names, match.players)
        names = spelt_as_in(match, self.names) if arranged else match.players
        its_own = match.deal and tuple(match.deal[match.players.index(name)] for name in names)
        deals = (self.rules.deal if arranged else None, its_own, self._usual_deal)
        deal = next((deal for deal in deals if deal and len(deal) == len(names)), None)
        return replace(self.rules, players=len(names), deal=deal), names


def spelt_as_in(fixture: Fixture, names: tuple[str, ...]) -> tuple[str, ...]:
    spellings = {key(name): name for name in fixture.players}
    return tuple(spellings.get(key(name), name) for name in names)


def _identity(fixture: Fixture) -> tuple[str, frozenset[str]]:
    return fixture.contest, frozenset(fixture.players)
