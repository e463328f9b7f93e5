"""Live and replay, with the real tracker, on a stretch of the demo game whose picture goes wrong."""

import threading
from types import SimpleNamespace

import cv2

from referee.game.rules import Rules
from referee.live.loop import Loop
from referee.pipeline import referee_frames
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.vision.reader import Reader
from tests.live.scripted import Script


def test_the_same_frames_give_the_same_events_live_and_in_a_replay(demo_video):
    def spoilt(t, bgr):
        bgr = cv2.rotate(bgr, cv2.ROTATE_90_CLOCKWISE) if t > 3.6 else bgr
        return Frame(t, cv2.cvtColor(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR) if t > 6.3 else bgr)

    def frames():
        return (spoilt(*frame) for frame in VideoFile(demo_video, 1, 7.2) if not 5.2 < frame.t < 6)

    replayed, live, table = list(referee_frames(frames(), Reader.open(), Rules())), [], Script().table
    feed = SimpleNamespace(label="test", dropped=0, items=frames)
    Loop(table, Reader.open(), lambda event, _: live.append(event)).run(feed, threading.Event())
    table.close()
    assert live == replayed
    assert [e.code for e in live if e.event == "warning"] == ["camera-moved", "picture-stalled", "no-colour"]
    before, after = (
        sorted((e.pile, e.seat) for e in live if e.event == "play" and a < e.t < a + 2) for a in (1.6, 3.6)
    )
    assert before == [(0, "top"), (1, "bottom")] and after == [(0, "bottom"), (1, "top")]
