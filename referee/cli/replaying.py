"""Replays a recording on the terminal, for people."""

from pathlib import Path

from referee.cli.speech import Speaker
from referee.game import words
from referee.game.events import End, Event, Start
from referee.game.figures import figures
from referee.game.own_score import own_score
from referee.game.rules import Rules
from referee.report import findings, moment
from referee.report.case import Case, Game
from referee.report.case_builder import CaseBuilder
from referee.report.explanation import explain, remarks_in
from referee.report.result import result_of
from referee.video.file import VideoFile
from referee.vision.reader import Reader


def replay_aloud(path: Path, rules: Rules, reader: Reader) -> None:
    narrate(CaseBuilder(Case(VideoFile(path), rules), reader))


def narrate(builder: CaseBuilder, at_s: float | None = None, piles: VideoFile | None = None) -> None:
    """Says each call as it finally stands, and sums each game up. With `at_s`, that moment is explained instead."""
    case, video, quiet = builder.case, builder.case.video, Speaker()
    total_s = min(video.duration_s, video.stop_s) - video.start_s if video and video.duration_s else None
    with quiet.progress("Refereeing", total_s) as advance:
        for _call in builder.calls(advance):
            pass
    with quiet.progress("Reading the piles" if piles else "Settling", piles.duration_s if piles else None) as advance:
        builder.settle(piles, advance)
    speaker, games = Speaker(builder.reader.deck), case.games_shown
    for event in case.alerts if games else case.events:
        speaker.say(event)
    for game in games:
        speaker.names, events = game.names, case.events_of(game)
        for event in events:
            if at_s is None or not isinstance(event, Start | End) or event in game.state.events:
                _say(speaker, game, event)
        if at_s is None:
            _sum_up(speaker, case, game, events, f"Game {game.number}: " * (len(games) > 1))
    if remarks := remarks_in(case):
        speaker.heading("The corrections, which the calls above include")
    for remark in remarks:
        speaker.line(f"{'' if remark.t is None else words.clock(remark.t):>7} {remark.text}")
    if at_s is not None:
        speaker.line()
        for sentence in moment.describe(case, at_s):
            speaker.line(sentence)
    elif not games:
        speaker.line(no_game(case))


def _say(speaker: Speaker, game: Game, event: Event) -> None:
    said = explain(game, event)
    if getattr(event, "source", None):  # Nobody saw it land, so it has no time.
        speaker.line(" ".join([f"{'':>7} {said.call.title:<10}", said.call.what, said.call.why, *said.notes]))
    else:
        notes = [*["Settled with hindsight."] * said.hindsight, *said.notes]
        speaker.say(event, " ".join(notes))


def _sum_up(speaker: Speaker, case: Case, game: Game, events: list[Event], label: str) -> None:
    from rich import box
    from rich.table import Column, Table

    if stalls := case.stalls(game):
        speaker.heading("Stalls")
    for stall in stalls:
        speaker.line(f"{words.clock(stall.from_t):>7} {' '.join(map(str, findings.stall(stall, game.names)))}")
    end = next((event for event in events if isinstance(event, End)), None)
    result = result_of(game, end)
    speaker.heading(label + result.headline)
    headings = (Column(heading, justify="right") for heading in ("Cards", "Legal", "Fouls", "Too late", "Unverified"))
    table = Table("Player", *headings, Column("Pace", justify="right"), box=box.SIMPLE_HEAD, show_edge=False)
    for row in figures(events):
        counts = (row.cards, row.legal, row.fouls, row.races_lost, row.unverified)
        pace = "" if row.pace_s is None else f"{row.pace_s:.1f} s"
        table.add_row(words.player(row.seat, game.names), *map(str, counts), pace)
    if table.rows:
        speaker.console.print(table)
    speaker.line(result.detail)
    if not case.rules.deal and end and end == game.state.end and end.result == "unfinished":
        speaker.line("If the deal was another, give it with --deal.", "dim")
    if score := own_score(game.state):
        speaker.line(f"At the time, the referee had {score.words()}.")
    speaker.line()


def no_game(case: Case) -> str:
    where = case.title or case.film.path
    return f"No game of Blink was found in {where}. Its two or three face-up piles must be seen from above."
