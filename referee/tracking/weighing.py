"""Adds up the signs of an unseen card, so that several faint ones forbid an accusation and one alone does not.

The sum is the log odds that a card which does not match the old top was honest all the same. `training.weighing` fits
the weights. None is negative, so no sign can ever speak for an accusation.
"""

import json
import math
from functools import cache
from importlib.resources import files

from referee.tracking.signs import Signs

MOST_RISK = 0.05
"""Of a false accusation, for the most doubtful foul that is still called. For a typical one it is near 0.002."""
_FAINTEST = 0.01
"""The spotter's chances tell no more beyond this and its complement."""


@cache
def _weights() -> dict[str, float]:
    return json.loads((files("referee") / "data" / "weights.json").read_text(encoding="utf-8"))


def log_odds(chance: float) -> float:
    chance = min(max(chance, _FAINTEST), 1 - _FAINTEST)
    return math.log(chance / (1 - chance))


def most_spotted(signs: Signs) -> float:
    """The spotter's greatest chance of a third card at which a foul may be called, or 0 if the signs forbid it.

    The spotter is weighed last because it is slow, and is run only for what would be a foul.
    """
    weights = _weights()
    doubt = weights["bias"] + sum(weights[name] * value for name, value in signs._asdict().items())
    leeway = (log_odds(MOST_RISK) - doubt) / weights["spotted"]
    return 0.0 if leeway <= log_odds(0) else 1 / (1 + math.exp(-leeway))
