"""Runs `referee` on a computer whose only camera shows what a folder tells it to: `python -m ... FOLDER`.

The file `scene` there names a folder of pictures. They are shown once, and then the last few again and again.
No frame is ever dropped, so a busy machine sees what an idle one does.
"""

import itertools
import sys
import time
from pathlib import Path

import cv2

from referee.cli.main import main
from referee.live import station
from referee.video import camera
from referee.video.frame import Frame

FPS = 20
HELD_FRAMES = 4


class StagedFeed:
    label, dropped = "Staged camera", 0

    def __init__(self, folder):
        self._folder = folder

    def connect(self):
        pass

    def items(self):
        scene = pictures = None
        for number in itertools.count():
            if (wanted := (self._folder / "scene").read_text()) != scene:
                scene, paths = wanted, sorted((self._folder / wanted).iterdir())
                pictures = itertools.chain(paths, itertools.cycle(paths[-HELD_FRAMES:]))
            time.sleep(1 / FPS)
            yield Frame(number / FPS, cv2.imread(str(next(pictures))))


if __name__ == "__main__":
    camera.cameras = lambda: [camera.Listing(0, StagedFeed.label, "", 0)]
    station.LiveFeed = lambda source: StagedFeed(Path(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
