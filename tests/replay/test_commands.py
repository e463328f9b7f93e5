"""The commands, on a recorded game whose log is scripted."""

import csv
import io
import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import av
import numpy as np
import pytest

from referee.game.moves import Gathering, Reading, Reread
from referee.library import games
from referee.report import annotate, html_report, overlay
from referee.report.bug_report import read_bug_report
from referee.video.file import VideoFile
from tests.replay.films import film, number_in
from tests.replay.scripts import opening, put, seen

STORED = Path(__file__).parent / "stored"


def test_games_lists_what_was_recorded(referee, recorded):
    assert f"{recorded.name}   =Ann<b> wins." in referee("games")[1]
    row = json.loads(referee("games", "--keep", "last", "--json")[1])
    assert (row["name"], row["result"], row["winner"], row["keep"]) == (recorded.name, "win", "bottom", True)
    assert (row["fouls"], row["corrections"]) == (1, 1)


def test_with_nothing_recorded_both_say_how_to_record(referee):
    assert "referee watch" in referee("games")[1]
    code, _, error = referee("replay", "last")
    assert code == 2 and "referee watch" in error


def test_replay_last_shows_the_corrections(referee, recorded):
    code, out, _ = referee("replay", "last")
    assert code == 0
    assert "0:02.0 Foul       Zoë played three gray bolts on two blue moons." in out
    assert "0:11.0 Legal      Zoë played three brown moons on five red drops." in out
    assert "0:11.0 It was legal. (Said at the table.)" in out


def test_a_damaged_log_leaves_the_video_to_be_refereed(referee, recorded):
    games.path_of(recorded.id).write_text("not a log\n")
    assert "cannot be read" in referee("games")[1]
    code, out, error = referee("replay", recorded.name)
    assert code == 0 and "refereed afresh" in error and "No game" in out


def test_a_log_with_an_impossible_card_is_refused_with_the_way_to_its_video(referee, recorded):
    games.path_of(recorded.id).write_text(games.path_of(recorded.id).read_text().replace('"count": 5', '"count": 9'))
    code, out, error = referee("replay", "last")
    assert (code, out) == (2, "") and "not 9" in error and str(recorded.video) in error


def test_at_explains_a_race_and_a_stall(referee, recorded):
    out = referee("replay", "last", "--at", "0:04.3")[1]
    assert "=Ann<b> was first, by 0.30 ±" in out and "0:01.0" not in out
    out = referee("replay", "last", "--at", "7.5s")[1]
    assert "pile 2 showed five blue bolts" in out and "=Ann<b> held a playable card" in out


def test_from_and_to_limit_the_json(referee, recorded):
    events = map(json.loads, referee("replay", "last", "--json", "--from", "3.5", "--to", "0:04.5")[1].splitlines())
    expected = [("start", 3.5), ("play", 4.0), ("play", 4.3), ("end", 4.5)]
    assert [(event["event"], event["t"]) for event in events] == expected
    assert "The game was still going at 0:04.5." in referee("replay", "last", "--to", "4.5")[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--at 5:00", "ends at 0:15"), ("--from 9 --to 3", "must be later"), ("--at 3 --to 9", "one or the other")],
)
def test_impossible_times_are_refused(referee, recorded, flags, cause):
    code, _, error = referee("replay", "last", *flags.split())
    assert code == 2 and cause in error


def test_names_that_look_like_formulas_stay_text(referee, recorded, tmp_path):
    referee("replay", "last", "--csv", tmp_path / "calls.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "calls.csv").read_text("utf-8-sig"))))
    assert [row["player"] for row in rows[1:3]] == ["'=Ann<b>", "Zoë"]
    assert (rows[2]["t"], rows[2]["card"], rows[2]["verdict"]) == ("2.0", "3 gray bolt", "illegal")
    assert rows[3]["pile"] == "2" and "from pile 2" in rows[3]["text"]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_annotate_draws_the_calls_and_keeps_the_sound_in_step(referee, recorded, tmp_path):
    out = tmp_path / "calls.mp4"
    assert referee("replay", "last", "--annotate", out, "--from", "0.5", "--to", "3")[0] == 0
    content = out.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(str(out)) as container:
        video, sound = container.streams.video[0], container.streams.audio[0]
        assert (video.codec_context.name, video.format.name, sound.codec_context.name) == ("h264", "yuv420p", "aac")
        loud = [frame.time for frame in container.decode(sound) if np.abs(frame.to_ndarray()).max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((0.5, 2.5), abs=0.08)
    frames = list(VideoFile(out))
    assert len(frames) == 76
    blue, green, red = frames[50].bgr[-3, 3].astype(int)
    assert red > 150 > 2 * max(blue, green), "the foul's caption is red"


@pytest.mark.parametrize("settings", [{"size": (161, 97), "pix_fmt": "yuv444p"}, {"sound": "libopus"}])
def test_annotate_takes_odd_sizes_and_other_sound(referee, tmp_path, settings):
    referee("replay", film(tmp_path / "in.mkv", frames=45, **settings), "--annotate", tmp_path / "out.mp4")
    assert [number_in(frame.bgr) for frame in VideoFile(tmp_path / "out.mp4")] == list(range(45))
    with av.open(str(tmp_path / "out.mp4")) as container:
        assert [track.codec_context.name for track in container.streams.audio] == ["aac"] * ("sound" in settings)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--annotate game.mp4", "never overwritten"),
        ("--report link.html", "never overwritten"),
        ("--csv other.mp4", "is kept"),
        ("--csv out --report out", "two outputs"),
        ("--report .", "is a folder"),
        ("--report other.mp4/report.html", "Cannot write"),
    ],
)
def test_outputs_destroy_nothing(referee, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    content = film(tmp_path / "game.mp4", frames=3).read_bytes()
    (tmp_path / "other.mp4").write_bytes(content)
    (tmp_path / "link.html").symlink_to("game.mp4")
    code, out, error = referee("replay", "game.mp4", *flags.split())
    assert (code, out) == (2, "") and cause in error
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("name", ["calls.mp4", "calls.html"])
def test_an_interruption_leaves_the_older_output_and_no_other(referee, recorded, tmp_path, monkeypatch, name, stop):
    def interrupt(*_):
        signal.raise_signal(stop)

    monkeypatch.setattr(annotate.Overlay, "draw", lambda self, t, *_: t > 1 and interrupt())
    monkeypatch.setattr(html_report.findings, "stall", lambda *_: any(tmp_path.glob(".draft*")) and interrupt() or [])
    (tmp_path / name).write_text("older")
    assert referee("replay", "last", "--annotate" if "mp4" in name else "--report", tmp_path / name)[0] == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_a_bug_report_holds_the_clip_and_the_log_and_nothing_private(referee, recorded, tmp_path):
    assert referee("bug-report", "--at", "0:11", "--note", "It was a 5.", "--out", tmp_path / "bug.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "bug.zip") as bundle:
        bundle.extractall(tmp_path)
        text = "".join(bundle.read(name).decode() for name in bundle.namelist() if name != "clip.mp4")
    about = json.loads((tmp_path / "about.json").read_text())
    assert (about["note"], about["clip_starts_s"]) == ("It was a 5.", 1.0)
    assert number_in(next(iter(VideoFile(tmp_path / "clip.mp4"))).bgr) == 30
    with av.open(str(tmp_path / "clip.mp4")) as container:
        assert not container.streams.audio
    assert '"verdict": "illegal"' in text and "Ann" not in text and str(recorded.video.parent) not in text
    assert [(said["t"], said["move"], said["verdict"]) for said in about["corrections"]] == [(11.0, 8, "legal")]


def test_a_bug_report_does_not_carry_the_name_of_a_file(referee, tmp_path):
    referee("bug-report", film(tmp_path / "Ann v Bo.mp4", frames=3), "--out", tmp_path / "bug.zip")
    assert read_bug_report(tmp_path / "bug.zip", tmp_path).command == "referee replay VIDEO"


def test_an_accent_takes_no_name_out_of_the_annotated_video():
    assert [overlay._drawable(name) for name in ("Ann", "Zoë", "Søren", "李")] == ["Ann", "Zoe", "Soren", ""]


def test_a_game_that_was_not_filmed_still_opens(referee, record, tmp_path):
    record([opening("1 red star", "2 blue moon", t=70), put(71, "top", 1, "3 gray bolt")], filmed=False)
    code, out, _ = referee("replay", "last", "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    assert code == 0 and "0:01.0 Foul       Bo played three gray bolts" in out
    assert "There is no video of this game." in (tmp_path / "r.html").read_text("utf-8")
    for command in (("replay", "last", "--annotate"), ("bug-report", "--out")):
        code, _, error = referee(*command, tmp_path / "out")
        assert code == 2 and "no video of this game" in error


def test_json_gives_the_calls_as_they_were_made_and_everything_else_has_hindsight(referee, record):
    def verdicts(*flags):
        events = map(json.loads, referee("replay", "last", "--json", *flags)[1].splitlines())
        return [event["verdict"] for event in events if event["event"] == "play"]

    later = Reread(3, 3, (Reading(1, 1.1, seen("3 gray bolt").belief),))
    unsure = put(1, "top", 1, {"3 gray bolt": 0.5, "3 blue bolt": 0.4})
    record([opening("1 red star", "2 blue moon"), unsure, put(2, "bottom", 0, "1 green drop"), later, Gathering(4, 4)])
    assert (verdicts(), verdicts("--settled")) == (["unverified", "legal"], ["illegal", "legal"])
    assert "all differ. Settled with hindsight." in referee("replay", "last")[1]


def test_a_video_with_no_game_says_so_and_calls_nothing(referee, tmp_path):
    video = film(tmp_path / "cat.mp4", frames=30)
    code, out, error = referee("replay", video, "--json", "--report", tmp_path / "report.html")
    assert (code, out) == (0, "") and "No game" in error
    assert "No game" in (tmp_path / "report.html").read_text()


def test_json_imports_nothing_that_only_people_need(tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "referee",
        "replay",
        film(tmp_path / "a.mp4", frames=3),
        "--json",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "av" in loaded and not loaded & {"rich", "jinja2", "PIL", "aiohttp", "skimage", "scipy"}


@pytest.mark.parametrize(
    ("command", "better"),
    [
        ("replay last --report r.pdf", "r.html. For a PDF"),
        ("replay last --csv r.xlsx", "r.csv"),
        ("replay last --annotate r.gif", "r.mp4"),
        ("bug-report --out r.tar", "r.zip"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(referee, recorded, tmp_path, monkeypatch, command, better):
    monkeypatch.chdir(tmp_path)
    code, out, error = referee(*command.split())
    assert (code, out, list(tmp_path.iterdir())) == (2, "", []) and f"Name it {better}" in error


@pytest.mark.parametrize("words", ["last --names Cy Di", "--names Cy Di last", "--names Cy,Di last"])
def test_names_however_they_are_typed(referee, recorded, words):
    out = referee("replay", *words.split())[1]
    assert "Di played three gray bolts" in out and "Cy wins." in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [("last --names Cy", "two or three"), ("last --names A B C", "3 names for 2"), ("last --names Cy cy", "twice")],
)
def test_names_that_cannot_be_used_are_refused(referee, recorded, words, cause):
    code, _, error = referee("replay", *words.split())
    assert code == 2 and cause in error


def test_the_first_releases_bug_report_opens(referee, tmp_path):
    report = read_bug_report(STORED / "bug-report-1.zip", tmp_path)
    assert (report.note, len(report.moves), report.clip_starts_s) == ("That card was blue.", 11, 1.8)
    assert number_in(next(iter(VideoFile(report.clip))).bgr) == 54
    code, out, _ = referee("bug-report", "--open", STORED / "bug-report-1.zip")
    assert code == 0 and "0:00.2 play, 3 gray bolt on 2 blue moon, top, illegal, no-match" in out
    assert "No game of Blink was found in the clip" in out


def test_a_bug_report_holds_the_referees_own_calls_and_opens_again(referee, recorded, tmp_path):
    referee("bug-report", "--from", "10.9", "--to", "11.1", "--out", tmp_path / "bug.zip")
    for path in (tmp_path / "bug.zip", STORED / "bug-report-2.zip", STORED / "bug-report-3.zip"):
        assert "3 brown moon on 5 red drop, top, illegal" in referee("bug-report", "--open", path)[1]
        assert [said["move"] for said in read_bug_report(path, tmp_path).corrections] == [8]
    (tmp_path / "bug.zip").write_bytes((tmp_path / "bug.zip").read_bytes()[:2000])
    code, _, error = referee("bug-report", "--open", tmp_path / "bug.zip")
    assert code == 2 and "is damaged" in error
