"""The house rules as flags."""

import argparse

import pytest

from referee.cli.main import main
from referee.cli.options import add_rules, rules_from
from referee.game.rules import Rules


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("", Rules()),
        ("--stall 8", Rules(stall_s=8)),
        ("--stall off", Rules(stall_alarm=False)),
        ("--no-questions", Rules(ask=False)),
        ("--same-colors red,green", Rules(same_colors=("red", "green"))),
    ],
)
def test_each_flag_sets_its_rule(flags, rules):
    parser = argparse.ArgumentParser()
    add_rules(parser)
    assert rules_from(parser.parse_args(flags.split())) == rules


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--same-colors red,mauve", "no 'mauve'"),
        ("--same-colors red,red", "two different colours"),
        ("--stall nan", "above zero"),
        ("--gentle --no-page", "Leave out --no-page"),
    ],
)
def test_a_flag_that_could_do_nothing_is_refused(flags, cause, demo_video, capsys):
    assert main(["watch", str(demo_video), "--port", "0", "--json", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
