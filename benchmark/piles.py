"""Games whose piles are dealt out again, carelessly: a card stuck to another, one dropped and one shown twice."""

import time
from collections import defaultdict
from dataclasses import asdict, replace

from benchmark import causes, games
from benchmark.scoring import FAULTS, Json, Score, score_game
from fixtures.dealing import FlatDealing, Way, piles_of
from fixtures.depth.dealing import DepthDealing
from fixtures.detections import made_up
from fixtures.script import Script
from fixtures.truth import Witness
from referee.detection.dealing_watch import read_dealing
from referee.game.dealing import Dealing
from referee.game.following import Games
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.statements import DealtOut
from referee.pipeline import FrameStep
from referee.video.frame import Frame
from referee.vision.reader import Reader

_SHARES = ("accepted", "all fouls", "caught", "cards", "seats", "results", "certain")
_MADE_UP = 10
"""Made-up games for each filmed one."""


def score_checked(truth: list[Json], script: Script, record: Record, dealing: Dealing) -> Score:
    """Every card that stayed in a pile counts as plain to see."""
    stayed = [asdict(card) for pile in piles_of(script) for card in pile]
    last = {str(event["card"]): event for event in truth if "on" in event and event["card"] in stayed}
    truth = [event | {"plain": True, "clear_at": event["t"]} if event in last.values() else event for event in truth]
    began = time.process_time()
    state = resolve(record.plus(DealtOut(record.last_t, dealing)))
    took_s = time.process_time() - began
    score = score_game(truth, [event.to_json() for event in state.events])
    score.ask("accepted", state.checked, truth[-1], None)
    score.counts["ms"] += round(1000 * took_s)
    return score


def filmed(game: games.Game) -> Score:
    seed, setup = game[0], replace(game[1], gather=None)
    film, reader = games.filmed((seed, setup)), Reader.built_in()
    rules = Rules(deal=games.deal_as_told(film))
    step, followed = FrameStep(reader, rules.piles), Games(rules)
    for frame in film.frames():
        for move in step.feed(Frame(*frame)):
            followed.feed(move)
        followed.tick(step.quiet_until())
    for move in step.finish():
        followed.feed(move)
    if not followed.records:
        return score_game(film.truth(), []).of_game(seed)
    again = (DepthDealing if setup.depth else FlatDealing)(seed, replace(setup, fps=15, mishap=None), Way.random(seed))
    again.optics.quality = film.optics.quality
    record = max(followed.records, key=lambda record: len(record.moves))
    return score_checked(film.truth(), film.script, record, read_dealing(again.frames(), reader)).of_game(seed)


def unfilmed(seed: int, way: Way, faults: float = 1.0) -> Score:
    game = made_up(seed, way, faults)
    start = resolve(game.record).start
    piles = [{"card": None, "x": pile.x, "y": pile.y, "within": 1} for pile in start.piles]
    truth = [{"event": "start", "t": start.t, "piles": piles}, *Witness(game.script, 15).events()]
    return score_checked(truth, game.script, game.record, game.dealing).of_game(seed)


def main(seeds: range, jobs: int, verbose: bool) -> None:
    kinds: dict[str, Score] = defaultdict(Score)
    for seed, score in zip(seeds, games.in_parallel(filmed, map(games.standard, seeds), jobs), strict=True):
        kinds["fair rooms" if "fair" in games.kind_of(seed) else "harsh rooms"] += score
    for seed in range(seeds.start, seeds.start + _MADE_UP * len(seeds)):
        kinds["made up"] += unfilmed(seed, Way.random(seed))
    for mistake in (mistake for score in kinds.values() for mistake in score.mistakes) if verbose else ():
        print(*mistake)
    rows = [[name, *(f"{score.right[name]} of {score.asked[name]}" for score in kinds.values())] for name in _SHARES]
    rows += [[name, *(str(score.counts[name]) for score in kinds.values())] for name in (*FAULTS, "legal plays")]
    rows.append(["ms to resolve", *(f"{s.counts['ms'] / max(1, s.asked['accepted']):.0f}" for s in kinds.values())])
    print(causes.table([f"{len(seeds)} games", *kinds], rows))
