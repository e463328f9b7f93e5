"""Fair games, through a camera that zooms or pans, or a recording that is paused."""

from benchmark import games
from benchmark.scoring import Score, score_game
from fixtures import camerawork
from referee.game.rules import Rules
from referee.pipeline import referee_frames
from referee.video.frame import Frame
from referee.vision.reader import Reader

_PAUSE_S = (6.0, 8.0)


def _play(game: games.Game) -> dict[str, Score]:
    film = games.filmed(game)
    frames, truth, rules = list(film.frames()), film.truth(), Rules(deal=games.deal_as_told(film))
    forms = {
        "still": (iter(frames), truth),
        **{name: (camerawork.moved(frames, move), truth) for name, move in camerawork.MOVES.items()},
        "paused": (camerawork.paused(frames, *_PAUSE_S), camerawork.truth_when_paused(truth, *_PAUSE_S)),
    }
    scores = {}
    for name, (shown, true) in forms.items():
        said = referee_frames((Frame(*frame) for frame in shown), Reader.built_in(), rules)
        scores[name] = score_game(true, [event.to_json() for event in said])
    return scores


def main(seeds: range, jobs: int) -> None:
    filmed = [games.easy(seed, size_px=(640, 480), card_px=90, deal=(10, 10)) for seed in seeds]
    scores = list(games.in_parallel(_play, filmed, jobs))
    print("| Camera | Accused | Cards | All fouls | Cleared | Phantoms |\n|---|---|---|---|---|---|")
    for name in scores[0]:
        score = sum((each[name] for each in scores), Score())
        shares = " | ".join(f"{score.right[part]} of {score.asked[part]}" for part in ("cards", "all fouls", "cleared"))
        print(f"| {name.capitalize()} | {score.false_accusations} | {shares} | {score.counts['phantoms']} |")
