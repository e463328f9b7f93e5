"""Checking the piles at the table, with the real tracker and the real reader of a dealing."""

import threading
from types import SimpleNamespace

import numpy as np
from playwright.sync_api import expect

from fixtures.hidden_foul import FOUL, hidden_foul
from referee.cli.main import main
from referee.game.rules import Rules
from referee.library import games
from referee.live.loop import Loop
from referee.video.frame import Frame
from referee.vision.reader import Reader
from tests.live.scripted import eventually
from tests.live.test_page import browser, page, show, spoken  # noqa: F401

_FRAME_S = 1 / 15


def run(table, pictures):
    def items():
        for bgr in pictures:
            table.t += _FRAME_S
            yield Frame(table.t, bgr)

    feed = SimpleNamespace(label="test", dropped=0, items=items)
    Loop(table.table, Reader.built_in(), lambda *_: None).run(feed, threading.Event())


def shown(film, still_s):
    """The table then lies still. Without a camera's noise, that would pass for a frozen picture."""
    for _, bgr in film.frames():
        yield bgr
    rng = np.random.default_rng(0)
    for _ in range(round(still_s / _FRAME_S)):
        yield np.clip(bgr + rng.normal(0, 2, bgr.shape), 0, 255).astype(np.uint8)


def test_a_hidden_foul_in_the_piles_reaches_the_report_and_the_result_the_match(page, show, tmp_path):  # noqa: F811
    table = show(record=True, match={"players": ["Ann", "Bo"], "games": 3, "deal": (6, 5)})
    game, dealing = hidden_foul()

    def evening():
        yield from shown(game, 5)
        assert table.table.game.state.fouls == []
        page.get_by_role("button", name="Check the piles").click()
        expect(page.locator("#call h1")).to_have_text("Deal the piles out again")
        page.evaluate("notes.length = 0")
        yield from shown(dealing, 8)
        expect(page.locator("#banner.end")).to_contain_text("Bo wins")

    run(table, evening())
    assert page.evaluate("notes").count(740) >= 6, "a tick for each card, but for the first of a stack"
    assert f"played {FOUL.words()}" in spoken(page, "One foul passed")[-1]
    expect(page.locator("#recap")).to_contain_text("0 of 1 foul")
    expect(page.locator("#recap .foul")).to_have_count(1)
    expect(page.locator("#match")).to_contain_text("Bo leads 1–0")
    assert games.ids() == [table.table.game.id] and len(table.table.games) == 1, "the stacks are no new game"
    assert main(["replay", "last", "--report", str(tmp_path / "report.html")]) == 0
    report = page.context.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("body")).to_contain_text(f"played {FOUL.words()} on four green moons")


def test_a_check_that_sees_no_pile_is_refused_plainly_and_changes_nothing(script):
    table = script(Rules(deal=(3, 3)))
    table.win("bottom")
    table.say("check-piles")
    table.say("end-check", how="finish")
    run(table, [next(iter(hidden_foul()[0].frames()))[1]] * 2)
    assert eventually(lambda: table.state["banner"]["kind"] == "refused")
    assert table.spoken[-1] == table.state["banner"]["text"] and "No pile was seen" in table.spoken[-1]
    assert table.stored.record.statements == () and table.counted == "Ann"
    table.say("end-check", how="cancel")
    assert table.state["banner"]["title"] == "Ann wins"
