from pathlib import Path

import pytest

from referee.cli.commands import deck, replay, watch
from referee.cli.hints import Parser


def parse(line):
    parser = Parser(prog="referee")
    commands = parser.add_subparsers(metavar="COMMAND")
    for command in (deck, replay, watch):
        command.register(commands)
    return parser.parse_args(line.split() if isinstance(line, str) else line)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("replay game.mp4 --deal 10 10", {"deal": (10, 10)}),
        ("replay --deal 34, 26 game.mp4", {"deal": (34, 26)}),
        ("watch --deal 5 5", {"deal": (5, 5), "source": None}),
        ("watch --deal 20 20 20", {"deal": (20, 20, 20), "source": None}),
        ("watch --deal 20, 20, 20", {"deal": (20, 20, 20), "source": None}),
        ("watch --deal 10 10 2", {"deal": (10, 10), "source": "2"}),
        ("watch --deal 10,10 12", {"deal": (10, 10), "source": "12"}),
        ("watch --names Ann,Bo game.mp4", {"names": ["Ann", "Bo"], "source": "game.mp4"}),
        ("watch --names Ann Bo rtsp://camera/live", {"names": ["Ann", "Bo"], "source": "rtsp://camera/live"}),
        ("watch --names Ann Bo 1", {"names": ["Ann", "Bo"], "source": "1"}),
        ("watch --names Ann Lee, Bo", {"names": ["Ann Lee", "Bo"], "source": None}),
        ("replay --names Ann Lee, Bo last", {"names": ["Ann Lee", "Bo"], "video": Path("last")}),
        ("replay --names Ann Bo", {"names": ["Ann", "Bo"], "video": None}),
        ("watch --names 1 2 3", {"names": ["1", "2", "3"], "source": None}),
        ("watch --names Ann 2", {"names": ["Ann", "2"], "source": None}),
        ("watch --names Ann Bo J.R", {"names": ["Ann", "Bo", "J.R"], "source": None}),
        (["watch", "--names", "Smith, Jo", "Bo"], {"names": ["Smith, Jo", "Bo"]}),
    ],
)
def test_a_line_is_read_as_it_was_meant(line, meant):
    options = vars(parse(line))
    assert {name: options[name] for name in meant} == meant


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("wacth", "Did you mean `referee watch`?"),
        ("Watch", "Did you mean `referee watch`?"),
        ("help", "Did you mean `referee --help`?"),
        ("game.MOV", "Did you mean `referee replay game.MOV`?"),
        ("deck lern", "Did you mean `referee deck learn`?"),
        ("xyzzy", "Choose from: deck, replay, watch."),
        ("replay game.mp4 --reprot r.html", "Did you mean --report?"),
        ("replay game.mp4 -json", "Did you mean --json?"),
        ("replay game.mp4 –deal 10,10", "Did you mean --deal?"),
        ("replay game.mp4 --deal 5 5 5", "such as --deal 34,26"),
        ("replay my game.mp4", "in quotes"),
        ("watch --foul takeback", "take-back"),
        ("watch 0 rtsp://ann:secret@camera/live", "an address was not expected"),
        ("rtsp://ann:secret@camera/live", "Did you mean `referee watch ADDRESS`?"),
        ("deck show", "DECK. `referee deck show --help`"),
    ],
)
def test_a_mistake_gets_one_line_with_a_hint(capsys, line, hint):
    with pytest.raises(SystemExit, match="2"):
        parse(line)
    (said,) = capsys.readouterr().err.splitlines()
    assert hint in said and "secret" not in said
