"""Compares the referee's events with a filmed game's truth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from referee.game.pace import PAUSE_S
from referee.game.resets import PARTNER_S

Json = dict[str, Any]
SHARES = (
    "all fouls", "caught", "fouls", "blamed", "cards", "cleared", "seats", "starts", "takebacks", "stalls", "resets",
    "results", "certain",
)  # fmt: skip
"""`blamed` is of the fouls that were called, those that name the right player. `certain` results are right too."""
FAULTS = ("accused", "misblamed", "needless questions", "excused", "phantoms", "wrong results")
_WITHIN_S = 0.6
_CARD_EVENTS = ("play", "reset", "takeback")


class Call(NamedTuple):
    """A play that was reported, or a foul that was not, and why it was not called illegal."""

    foul: bool
    chance: float | None
    cause: str | None
    mismatch: bool
    """The two cards were named, and their names share nothing."""


@dataclass
class Score:
    """`right` and `asked` are by the names in SHARES.

    `counts` has FAULTS, `legal plays`, `warned`, `unverified`, and `unverified in sight` for the plays that were fair.
    """

    right: Counter[str] = field(default_factory=Counter)
    asked: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    delays_s: list[float] = field(default_factory=list)
    mistakes: list[tuple[str, Json | None, Json | None]] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    def of_game(self, seed: int) -> "Score":
        self.mistakes = [(f"game {seed}: {name}", true, said) for name, true, said in self.mistakes]
        return self

    def ask(self, name: str, is_right: object, true: Json, said: Json | None) -> None:
        self.asked[name] += 1
        self.right[name] += bool(is_right)
        if not is_right:
            self.mistakes.append((name, true, said))

    def fault(self, name: str, true: Json | None, said: Json) -> None:
        self.counts[name] += 1
        self.mistakes.append((name, true, said))

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def false_accusations(self) -> int:
        """A wrong name on a true foul is one too."""
        return self.counts["accused"] + self.counts["misblamed"]

    def share(self, name: str) -> float:
        return self.right[name] / self.asked[name] if self.asked[name] else float("nan")

    def __str__(self) -> str:
        parts = [f"{name} {self.right[name]}/{self.asked[name]}" for name in SHARES if self.asked[name]]
        parts += [f"{name} {self.counts[name]}" for name in FAULTS]
        return ", ".join([*parts, f"p95 delay {np.percentile(self.delays_s or [np.nan], 95):.2f} s"])


def _pairs(truth: list[Json], said: list[Json]) -> dict[int, Json]:
    """For the index of each true event, the reported one: same pile, near in time, and the same card if possible."""
    offers = sorted(
        (a["card"] != b["card"], abs(a["t"] - b["t"]), i, j)
        for i, a in enumerate(truth)
        for j, b in enumerate(said)
        if a["event"] in _CARD_EVENTS
        and b["event"] in _CARD_EVENTS
        and (a["event"] == "takeback") == (b["event"] == "takeback")
        and a["pile"] == b.get("true_pile")
        and abs(a["t"] - b["t"]) < _WITHIN_S
    )
    chosen: dict[int, int] = {}
    for _, _, i, j in offers:
        if i not in chosen and j not in chosen.values():
            chosen[i] = j
    return {i: said[j] for i, j in chosen.items()}


def nearest_piles(truth: list[Json], centres_px: Sequence[Sequence[float]]) -> list[int]:
    true_px = np.array([(pile["x"], pile["y"]) for pile in truth[0]["piles"]])
    return [int(np.linalg.norm(true_px - centre, axis=1).argmin()) for centre in centres_px]


def _call(true: Json, said: Json) -> Call:
    """One cause for each: the referee's own doubt if it gave one, and else what it took the card for."""
    card, on, verdict = said.get("card"), said.get("on"), said.get("verdict")
    cause = said.get("doubt") or (
        "taken for legal" if verdict == "legal" else "taken for a reset" if said else "unnoticed"
    )
    mismatch = card is not None and on is not None and all(card[feature] != on[feature] for feature in card)
    return Call(
        true.get("verdict") == "illegal", said.get("foul_chance"), None if verdict == "illegal" else cause, mismatch
    )


def _place_piles(truth: list[Json], said: list[Json]) -> None:
    """Marks each reported card with the true pile that is nearest to its own."""
    nearest: list[int] = []
    for event in said:
        if event["event"] == "start":
            nearest = nearest_piles(truth, [(pile["x"], pile["y"]) for pile in event["piles"]])
        elif "pile" in event:
            event["true_pile"] = nearest[event["pile"]]


def _like_resets(truth: list[Json]) -> list[Json]:
    """The cards that the rulings take for a reset, whatever they were: after a pause, two players on two piles."""
    cards = [event for event in truth if event["event"] in ("start", *_CARD_EVENTS)]
    return [
        event
        for before, a, b in zip(cards, cards[1:], cards[2:], strict=False)
        if a["t"] - before["t"] >= PAUSE_S and b["t"] - a["t"] <= PARTNER_S
        if a["pile"] != b["pile"] and a["seat"] != b["seat"]
        for event in (a, b)
    ]


def score_game(truth: list[Json], said: list[Json]) -> Score:
    score = Score()
    _place_piles(truth, said)
    answers = _pairs(truth, said)
    seats: dict[str, int] = {}
    for (name, seat), _ in Counter((b["seat"], truth[i]["seat"]) for i, b in answers.items()).most_common():
        if name and name not in seats and seat not in seats.values():
            seats[name] = seat
    opening: list[Json] = next((event["piles"] for event in said if event["event"] == "start"), [])
    for pile in truth[0]["piles"]:
        near = [b for b in opening if np.hypot(pile["x"] - b["x"], pile["y"] - b["y"]) < pile["within"]]
        score.ask("starts", any(b["card"] == pile["card"] for b in near), pile, near[0] if near else None)
    like_resets = _like_resets(truth)
    for index, true in enumerate(truth):
        if true.get("verdict") == "illegal" and true in like_resets:
            true = true | {"fair": False}
        _score_event(score, true, answers.get(index, {}), seats, said)
    true_of = {id(b): truth[i] for i, b in answers.items()}
    for event in said:
        known = true_of.get(id(event))
        true_verdict = known.get("verdict") if known else None
        score.counts["unverified"] += event.get("verdict") == "unverified"
        if event["event"] == "play" and true_verdict != "illegal":
            score.calls.append(_call(known or {}, event))
        if event.get("check") and true_verdict != "illegal":
            score.fault("needless questions", known, event)
        if event["event"] in _CARD_EVENTS and known is None:
            score.fault("phantoms", None, event)
        if event.get("verdict") == "illegal" and true_verdict != "illegal":
            score.fault("accused", known, event)
        if event.get("verdict") == "legal" and true_verdict == "illegal":
            score.fault("excused", known, event)
    score.counts["warned"] += any(event.get("code") in ("poor-view", "out-of-focus") for event in said)
    return score


def _score_event(score: Score, true: Json, answer: Json, seats: dict[str, int], said: list[Json]) -> None:
    kind = true["event"]
    score.counts["legal plays"] += true.get("verdict") == "legal"
    if true.get("verdict") == "illegal":
        score.calls.append(_call(true, answer))
        score.ask("all fouls", answer.get("verdict") == "illegal", true, answer)
        if answer.get("verdict") == "illegal":
            blamed = seats.get(answer["seat"]) == true["seat"]
            score.ask("blamed", blamed, true, answer)
            if answer["seat"] and not blamed:
                score.fault("misblamed", true, answer)
        score.ask("caught", answer.get("verdict") == "illegal" or answer.get("check"), true, answer)
    if true.get("plain"):
        score.ask("cards", answer.get("card") == true["card"], true, answer)
        score.ask("seats", seats.get(answer.get("seat", "")) == true["seat"], true, answer)
        if kind == "play" and answer.get("card") == true["card"]:
            score.delays_s.append(answer["decided"] - true["clear_at"])
    if kind == "play" and true["fair"]:
        agrees = (answer.get("verdict"), answer.get("reason")) == (true["verdict"], true["reason"])
        score.counts["unverified in sight"] += answer.get("verdict") == "unverified"
        score.ask("cleared" if true["verdict"] == "legal" else "fouls", agrees, true, answer)
    elif kind == "reset":
        score.ask(
            "resets",
            answer.get("event") == "reset" or (true["matches"] and answer.get("verdict") == "legal"),
            true,
            answer,
        )
    elif kind == "takeback":
        score.ask("takebacks", answer, true, answer)
    elif kind == "stall" and true["until"] - true["t"] > 5:
        score.ask(
            "stalls", any(e["event"] == "stall" and true["t"] < e["t"] <= true["until"] for e in said), true, None
        )
    elif kind == "end":
        end = next((event for event in said if event["event"] == "end"), {})
        agrees = (end.get("result"), seats.get(end.get("winner", ""))) == (true["result"], true["winner"])
        score.ask("results", agrees, true, end)
        score.ask("certain", agrees and end["certain"], true, end)
        if not agrees and end.get("certain") and end["result"] != "unfinished":
            score.fault("wrong results", true, end)
