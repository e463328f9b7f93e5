"""The club's pages in a real browser, with no camera."""

import pytest
from playwright.sync_api import expect

from referee.club.scorebook import Scorebook
from referee.game.rules import Rules
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.club import add_routes
from referee.web.server import Server
from tests.club.helpers import FIVE, scripted


@pytest.fixture
def site(club, page):
    """The address of the club's first page, which is open. Script errors fail the test."""
    access, faults = Access(), []
    add_routes(app := create_app(access))
    page.on("pageerror", lambda error: faults.append(error))
    with Server(app) as server:
        address = f"http://127.0.0.1:{server.listen(port=0)}/club"
        page.goto(f"{address}?token={access.token}")
        yield address
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_bad_list_keeps_what_was_typed_and_odd_names_stay_text(page, site):
    odd = ['<img src=x onerror="alert(1)">', "</textarea>&amp;", "win:tie", "نور, {{7*7}}"]
    page.get_by_label("Names, one a line").fill("\n".join([*odd, "WIN:TIE"]))
    press(page, "Draw the bracket")
    expect(page.get_by_role("alert")).to_contain_text("“WIN:TIE” is there twice, as names 3 and 5")
    expect(page.get_by_label("Names, one a line")).to_have_value("\n".join([*odd, "WIN:TIE"]))
    page.get_by_label("Names, one a line").fill("\n".join(odd))
    press(page, "Draw the bracket")
    expect(page.locator(".round").first.locator("bdi")).to_have_text([odd[0], odd[3], odd[1], odd[2]])
    page.locator("#bracket").get_by_role("link", name="Match 2 · ready").click()
    press(page, "win:tie won")
    expect(page.get_by_role("heading", name="win:tie leads 1–0")).to_be_visible()
    page.get_by_role("link", name="Players").click()
    page.get_by_role("link", name=odd[0]).click()
    expect(page.locator("h1")).to_have_text(odd[0])
    expect(page.locator("img")).to_have_count(0)


def test_the_bracket_follows_the_tables_and_a_best_guess_is_confirmed(page, site, club):
    page.goto(f"{site}/contests/{club.create()}")
    table = Scorebook(club.database)
    table.record("g", scripted((0.5, 1.1), stop_after=40), ["Di", "Ed"], Rules(), table.next())
    expect(page.locator(".next.first")).to_contain_text("Table 1", timeout=15_000)
    page.get_by_role("link", name="Confirm or correct it").click()
    press(page, "Confirm")
    expect(page.get_by_role("form", name="Game 1")).to_contain_text("Di won (refereed live")
    assert club.match("Di").certain
    table.close()


def test_a_page_that_is_out_of_date_cannot_enter_a_game_twice(page, site, club):
    address = f"{site}/contests/{club.create(['Ann', 'Bo'], 'match')}"
    form = {"action": "game", "players": "Ann\r\nBo", "games": "0", "outcome": "win:Ann"}
    assert [page.request.post(address, form=form).status for _ in range(2)] == [200, 400]
    assert club.match("Ann").wins == (1, 0)


def test_every_malformed_form_gets_a_page_and_changes_nothing(page, site, club):
    contest = f"{site}/contests/{club.create()}"
    before = club.dump()
    for address, form in [
        (site, {}),
        (site, {"kind": "match", "first": "A", "second": "B", "length": "odd", "games": "3"}),
        (site, {"kind": "match", "first": "A", "second": "B", "length": "best-of", "games": "²"}),
        (site, {"kind": "match", "first": "A", "second": "B", "length": "best-of", "games": "3", "balance": "on"}),
        (site, {"names": "x" * 5_000_000}),
        (f"{site}/import", {}),
        (f"{site}/contests/none", {"action": "pause"}),
        (f"{contest}/99", {"action": "result"}),
        (contest, {"action": "result", "players": "Di\nEd", "winner": "Ann"}),
        (contest, {"action": "correct", "players": "Di\nEd", "game": "none", "outcome": "tie"}),
    ]:
        answer = page.request.post(address, form=form)
        assert (answer.status, 'role="alert"' in answer.text()) == (400, True)
    assert club.dump() == before


def test_a_suggested_deal_starts_a_match(page, site, club):
    Scorebook(club.database).record("g", scripted((0.76, 1.0)), ["Ann", "Bo"], Rules())
    page.get_by_role("link", name="Players").click()
    press(page, "Suggest a deal")
    press(page, "Play best of 3 with it")
    expect(page.locator(".seat .tag")).to_have_text(["34 cards", "26 cards"])


def test_results_are_carried_to_another_laptop_and_back(page, site, club, other, tmp_path):
    def upload(path):
        page.goto(site)
        page.get_by_label("Exported results").set_input_files(path)
        press(page, "Import")

    club.create(FIVE)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export results").click()
    other.take(download.value.path())
    club.rule("Di", "Ed"), other.rule("Ed", "Di"), other.games("Bo")
    upload(other.export())
    expect(page.locator("main")).to_contain_text("Imported 1 new result.")
    expect(page.get_by_role("alert")).to_contain_text("Here: Di won. In the file: Ed won.")
    (tmp_path / "notes.json").write_text("[]")
    upload(tmp_path / "notes.json")
    expect(page.get_by_role("alert")).to_have_text("notes.json is not a club file. Check the name.")
