"""Replays a recording on the terminal, for people."""

from pathlib import Path

from referee.cli.speech import Speaker
from referee.game.events import End, Play, Start
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.words import clock
from referee.report import findings, moment
from referee.report.case import Case
from referee.report.case_builder import CaseBuilder
from referee.report.result import result_of
from referee.report.second_look import look_ahead
from referee.video.file import VideoFile
from referee.vision.reader import Reader


def replay_aloud(path: Path, rules: Rules, reader: Reader | None = None) -> Case:
    """Says each call as it is made, under a progress bar, then sums the game up."""
    builder = CaseBuilder(VideoFile(path), reader or Reader.open(None, None), rules, Span())
    narrate(builder)
    return builder.case


def narrate(builder: CaseBuilder, at_s: float | None = None) -> None:
    """With `at_s`, that moment is explained in place of the summary."""
    case, video = builder.case, builder.case.video
    speaker = Speaker(builder.reader.deck, case.names)
    total_s = min(video.duration_s, video.stop_s) - video.start_s if video.duration_s else None
    with speaker.progress("Refereeing", total_s) as advance:
        for event in builder.calls(advance):
            if at_s is None or not isinstance(event, Start | End) or event in case.called:
                speaker.say(event)
        look_ahead(case, builder.reader)
    events, settled = case.events, case.settled
    if cleared := [event for event in events if isinstance(event, Play) and event.move in settled]:
        speaker.heading("Settled by looking ahead")
        for play in cleared:
            speaker.say(play, settled[play.move])
    if case.remarks_shown:
        speaker.heading("The players' corrections, which the calls above include")
        for remark in case.remarks_shown:
            speaker.line(f"{clock(remark.t):>7} {remark.text}")
    if at_s is not None:
        speaker.line()
        for sentence in moment.describe(case, at_s):
            speaker.line(sentence)
    elif any(isinstance(event, Start) for event in events):
        if stalls := [stall for game in case.games_shown() for stall in case.audits(game)]:
            speaker.heading("Stalls")
            for stall in stalls:
                speaker.line(f"{clock(stall.from_t):>7} {' '.join(map(str, findings.stall(stall, case.names)))}")
        speaker.summary(events)
        ends = [game.end for game in case.games if game.end and game.end.t in case.span]
        for game in case.games:
            if game.end and game.end in ends:
                result = result_of(case, game, game.end)
                speaker.line(str(result) if game.end.by_players or len(ends) > 1 else result.detail)
        if not case.rules.deal and any(end.result == "unfinished" for end in ends):
            speaker.line("If the deal was another, give it with --deal.", "dim")
    else:
        speaker.line(no_game(case))


def no_game(case: Case) -> str:
    where = case.video.path if case.video_name == case.video.path.name else case.title
    return f"No game of Blink was found in {where}. Its two or three face-up piles must be seen from above."
