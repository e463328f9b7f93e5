"""A whole club night in Chromium, against the real program in a process of its own."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from referee.cli.commands.demo import DEAL
from tests.club.helpers import FIVE

SLOW_MS = 120_000


@pytest.fixture
def start(page):
    """Kills the referee if it is running, starts it with these arguments, and opens the page that it prints."""
    running = []

    def kill():
        while running:
            with running.pop() as process:
                process.kill()

    def run(*arguments):
        kill()
        command = [sys.executable, "-m", "referee", *map(str, arguments), "--no-browser", "--port", "0"]
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True))
        said = []
        for line in running[0].stdout:
            if address := re.search(r"http://127\.0\.0\.1:\S+", line):
                page.goto(address[0])
                return
            said.append(line)
        pytest.fail("".join(said))

    yield run
    kill()


def test_five_players_reach_a_champion_with_a_game_from_video_and_a_kill_midway(page, start, demo_video):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def box(number):
        return page.locator("#bracket a").filter(has=page.locator(".caption", has_text=f"Match {number}"))

    def bracket():
        page.get_by_role("link", name="Club night").click()

    def whole_result(number, winner, score):
        box(number).click()
        page.get_by_label("Winner").select_option(winner)
        page.get_by_label("Score").fill(score)
        press("Save the result")

    start("club")
    page.get_by_label("Names, one a line").fill("\n".join(FIVE))
    page.get_by_label("Title").fill("Club night")
    page.get_by_label("Cards each").fill(str(DEAL[0]))
    press("Check the names")
    press("Draw the bracket")
    expect(page.locator(".bye", has_text="bye").locator("bdi")).to_have_text(["Ann", "Bo", "Cy"])
    expect(page.locator(".next.first .seat").first).to_contain_text(re.compile(r"Di\s+sits at the bottom"))
    whole_result(3, "Cy", "2-1")

    # The table is told nothing: it takes Di, Ed and the deal from the bracket. The bottom seat wins the video's game.
    start("watch", demo_video, "--no-record")
    expect(page.locator("#match")).to_contain_text("Club night, Quarter-final")
    expect(page.locator("#players h2")).to_have_text(["Di", "Ed"])
    count = page.get_by_role("button", name="Count this game")
    expect(count).to_be_visible(timeout=SLOW_MS)
    expect(page.locator("#match")).not_to_contain_text("Di leads")
    count.click()
    expect(page.locator("#match")).to_contain_text("Di leads 1–0.", timeout=SLOW_MS)

    start("club")
    bracket()
    expect(box(1).locator("b")).to_have_text(["1", "0"])
    expect(box(3).locator(".winner")).to_contain_text("Cy")
    box(1).click()
    expect(page.get_by_role("form", name="Game 1")).to_contain_text(re.compile(r"Di won.*refereed from a recording"))
    for game in ("A tie", "Ed won", "Di won"):
        page.get_by_role("form", name="Add a game").get_by_role("button", name=game).click()
    expect(page.get_by_role("heading", name="Di won 2–1")).to_be_visible()
    bracket()

    whole_result(2, "Di", "2-0")
    whole_result(2, "Ann", "2-0")
    expect(page.locator("main li")).to_have_text(
        ["Club night: Ann v Di. Before: Di won 2–0. Now: Ann won 2–0.", "Final: Di v Cy becomes Ann v Cy."]
    )
    press("Change it")
    expect(box(4).locator("bdi")).to_have_text(["Ann", "Cy"])
    page.get_by_label("Player to withdraw").select_option("Cy")
    press("Withdraw")
    expect(box(4)).to_contain_text("walkover")
    press("Bring back Cy")
    expect(page.locator("main li")).to_contain_text(["walkover", "Ann is no longer the champion"])
    press("Change it")
    whole_result(4, "Cy", "2-1")
    expect(page.get_by_role("heading", name="Cy is the champion")).to_be_visible()

    page.get_by_role("link", name="Players").first.click()
    page.get_by_role("link", name="Ed", exact=True).click()
    expect(page.locator(".totals dd")).to_have_text(["4", "1", "1", "1", re.compile(r"\d+\.\d"), "–"])
