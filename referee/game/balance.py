"""The deal that gives a faster and a slower player the same chance."""

from referee.game.rules import DECK_SIZE

FEWEST_CARDS = 10
"""With fewer than this, the luck of the first hand decides the game."""


def even_deal(first_pace: float, second_pace: float) -> tuple[int, int]:
    """Shares out the deck so that both expect to run out together. A pace is cards got rid of in a given time.

    Each player's opening card takes no time, so it is left out of the proportion.
    """
    first = 1 + round((DECK_SIZE - 2) * first_pace / (first_pace + second_pace))
    first = max(FEWEST_CARDS, min(DECK_SIZE - FEWEST_CARDS, first))
    return first, DECK_SIZE - first
