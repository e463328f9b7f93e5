"""What is left to tell of a game once it is over."""

from referee.game.state import Laid, State

_NEARLY_OUT = 6
"""Cards left. A game that stopped with more in every hand was given up, and nobody is asked who won it."""
_UNSEEN_AT_THE_END = 3


def is_in_question(state: State) -> bool:
    """Somebody may have won, but the result counts nowhere until people give it."""
    end = state.end
    return bool(end and not end.certain and (end.result != "unfinished" or min(state.left) <= _NEARLY_OUT))


def may_be_over(state: State) -> bool:
    """Play has stopped so near the end that the last cards may have gone unseen."""
    return state.stall == "alarm" and min(state.left) <= _UNSEEN_AT_THE_END


def gist(state: State) -> object:
    """What the table must hear again if it changes. None while the game goes on."""
    winner = None if state.winner is None else state.record.set_up.names[state.winner : state.winner + 1]
    return state.end and (state.end.result, state.winner, winner, state.end.certain, state.checked)


def fouls_passed(state: State) -> list[Laid]:
    """Those that are still in the piles."""
    return [foul for foul in state.fouls if foul in state.piles[foul.pile]]


def doubts_passed(state: State) -> list[Laid]:
    """The likely fouls that nobody looked at."""
    return [laid for laid in state.doubts if laid.play and laid.play.check and laid in state.piles[laid.pile]]
