"""Fills in a case, by refereeing its video unless the calls come from a log."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from referee.errors import RefereeError
from referee.game.alignment import Check, PilesRefused, check
from referee.game.dealing import Dealing
from referee.game.events import Alert, Event, Start
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.span import in_video_time
from referee.game.state import State
from referee.game.statements import DealtOut, Undo
from referee.game.words import clock
from referee.library import decks, games
from referee.library.games import StoredGame
from referee.replay import Replay, dealing_in
from referee.report.case import Case, Game
from referee.report.clip_cutter import ClipCutter
from referee.video.file import VideoFile
from referee.video.lazy_frame import LazyFrame
from referee.vision.reader import Reader


class CaseBuilder:
    """`calls` yields the events of the span as they were made. After that, `settle` completes `case`."""

    def __init__(self, case: Case, reader: Reader, names: Sequence[str] = ()) -> None:
        """`names` are the players', clockwise from the bottom of the picture. A case that has a game is complete."""
        self.case, self.reader = case, reader
        self.replay = None if case.games else Replay(case.film, reader, case.rules, tuple(names))
        self.cutter: ClipCutter | None = None
        """Follows the referee through the video."""

    def calls(self, progress: Callable[[float], None] = lambda done_s: None) -> Iterator[Event]:
        case, replay = self.case, self.replay
        if not replay:
            (game,) = case.games
            made = in_video_time(resolve(game.state.record, hindsight=False), game.offset_s)
            yield from case.span.select(made.calls, lambda _start: made)
            return

        def reached(lazy: LazyFrame) -> None:
            progress(lazy.t - replay.video.start_s)
            if self.cutter:
                self.cutter.follow(lazy.frame, replay.latest_moves, so_far)

        def so_far() -> Case:
            return replace(case, games=[Game(_as_called(record)) for record in replay.games.records[-2:]])

        def game_of(start: Start) -> State:
            return _as_called(next(game.record for game in replay.games.followers if game.start is start))

        for event in case.span.select(replay.run(reached), game_of):
            if isinstance(event, Alert) and not replay.games.followers:
                case.alerts.append(event)
            yield event
        case.deck_name, case.length_s = self.reader.deck.name, replay.last_s
        if case.span.from_s > case.length_s:
            raise past_the_end(replay.video, case.length_s)

    def settle(self, piles: VideoFile | None = None, progress: Callable[[float], None] = lambda done_s: None) -> None:
        """Once the calls are made, works each game out with hindsight, and by the video of its `piles`."""
        case = self.case
        if self.replay:
            case.games = [Game(resolve(record), n) for n, record in enumerate(self.replay.games.records, 1)]
        if piles:
            dealing = dealing_in(piles, self.reader, progress)
            game = _dealt_out(case.games_shown, dealing)
            record = game.state.record
            checked = replace(resolve(record.plus(DealtOut(record.last_t, dealing))), names=game.state.names)
            case.games[case.games.index(game)] = replace(game, state=in_video_time(checked, game.offset_s))

    def keep(self) -> list[StoredGame]:
        """Gives each game that was begun a record in the library. One that it has already stays as it is."""
        if not self.replay:
            return [games.load(game.state.id) for game in self.case.games]
        kept = []
        for game in (game for game in self.case.games if game.state.begun):
            game_id = games.video_game_id(self.case.sha256, game.number)
            if not games.exists(game_id):
                decks.save_deck(game_id, self.reader.deck)
            name = games.video_game_name(self.case.sha256, game.number)
            kept.append(games.create(replace(game.state.record, id=game_id), "video", name))
        return kept


def _dealt_out(candidates: list[Game], dealing: Dealing) -> Game:
    """The game whose piles those are."""
    fits, refusal = {}, RefereeError("There is no game in the video for those piles to settle.")
    for game in candidates:
        try:
            fits[game] = sum(check_piles(game.state.record, dealing).shown)
        except PilesRefused as error:
            refusal = error
    if not fits:
        raise refusal
    return max(fits, key=fits.__getitem__)


def check_piles(record: Record, dealing: Dealing) -> Check:
    """Against the game without any earlier dealing. Raises PilesRefused."""
    earlier = [Undo(said.t, index) for index, said in record.standing.items() if isinstance(said, DealtOut)]
    return check(resolve(record.plus(*earlier)), dealing)


def _as_called(record: Record) -> State:
    return resolve(record, hindsight=False)


def past_the_end(video: VideoFile, length_s: float) -> RefereeError:
    return RefereeError(f"{video.path} ends at {clock(length_s)}, before the time asked for. Give an earlier one.")
