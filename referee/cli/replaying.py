"""Replays a recording on the terminal."""

from pathlib import Path

from referee.cli.speech import Speaker
from referee.game.events import Start
from referee.game.rules import Rules
from referee.replay import Replay
from referee.video.file import VideoFile
from referee.vision.reader import Reader


def replay_aloud(path: Path, rules: Rules, reader: Reader | None = None) -> Replay:
    """Says each call as it is made, under a progress bar, then sums the game up."""
    replay = Replay(VideoFile(path), reader or Reader.open(None, None), rules)
    speaker = Speaker(replay.reader.deck)
    with speaker.progress("Refereeing", replay.video.duration_s) as advance:
        for event in replay.run(advance):
            speaker.say(event)
    speaker.summary(replay.events)
    if not any(isinstance(event, Start) for event in replay.events):
        speaker.line(f"No game of Blink was found in {path}.")
    return replay
