"""The club's pages in a real browser, with no camera."""

import pytest
from playwright.sync_api import expect

from referee.books import Table
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.club import add_routes
from referee.web.server import Server
from tests.club.helpers import FIVE, played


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
    """Waits for the page that follows, since Chromium cannot reload one that it is still opening."""
    with page.expect_event("load"):
        page.get_by_role("button", name=name, exact=True).click()


def test_a_bad_list_keeps_what_was_typed_and_odd_names_stay_text(page, site):
    odd = ['<img src=x onerror="alert(1)">', "</textarea>&amp;", "win:tie", "نور, {{7*7}}"]
    page.get_by_label("Names, one a line").fill("\n".join([*odd, "WIN:TIE"]))
    press(page, "Check the names")
    expect(page.get_by_role("alert")).to_contain_text("“WIN:TIE” is there twice, as names 3 and 5")
    expect(page.get_by_label("Names, one a line")).to_have_value("\n".join([*odd, "WIN:TIE"]))
    page.get_by_label("Names, one a line").fill("\n".join(odd))
    press(page, "Check the names")
    expect(page.locator(".entrants bdi")).to_have_text(odd)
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
    table = Table()
    played("g", ["Di", "Ed"], table.next(), sure=False)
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
    played("g", ["Ann", "Bo"], None, (0.76, 1.0))
    page.get_by_role("link", name="Players").click()
    press(page, "Suggest a deal")
    press(page, "Play best of 3 with it")
    expect(page.locator(".seat .tag")).to_have_text(["34 cards", "26 cards"])


def test_results_are_carried_to_another_laptop_and_back(page, site, club, other, tmp_path):
    def upload(path):
        page.goto(f"{site}/import")
        page.get_by_label("Exported results").set_input_files(path)
        press(page, "Import")

    club.create(FIVE)
    page.get_by_role("link", name="Other laptops").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export results").click()
    other.take(download.value.path())
    club.rule("Di", "Ed"), other.rule("Ed", "Di"), other.games("Bo")
    upload(other.export())
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Imported 1 new result.")
    for path in ("", "/players"):
        page.goto(site + path)
        expect(page.get_by_text("1 result is in conflict")).to_be_visible()
    page.goto(f"{site}/contests/{club.standing.contest.id}")
    expect(page.get_by_role("form", name="Conflict").locator("b")).to_have_text(["Di won", "Ed won"])
    expect(page.locator("#bracket")).to_contain_text("in conflict")
    press(page, "Take the file's")
    press(page, "Change it")
    expect(page.locator("#bracket .winner")).to_contain_text(["Ed"])
    assert club.conflicts == []
    (tmp_path / "notes.json").write_text("[]")
    upload(tmp_path / "notes.json")
    expect(page.get_by_role("alert")).to_contain_text("notes.json is not an export")


def test_names_are_approved_before_the_draw_and_a_form_sent_twice_draws_once(page, site, club):
    page.get_by_label("Names, one a line").fill("Club\tTonight\nEast\tAl,\nEast\tBo\nWest\tCy\nWest\tFay and Guy")
    page.get_by_label("Cards each").fill("10")
    press(page, "Check the names")
    page.get_by_role("button", name="Tonight, Al").click()
    expect(page.get_by_role("alert").locator("li")).to_contain_text(["“Fay and Guy” may be", "“Tonight” may be"])
    page.get_by_label("Names, one a line").fill("Al\nBo\nCy\nFay\nGuy")
    press(page, "Draw the bracket")
    expect(page.locator(".entrants bdi")).to_have_text(["Al", "Bo", "Cy", "Fay", "Guy"])
    assert club.books.contests == []
    with page.expect_request(site) as sent:
        page.get_by_role("button", name="Draw the bracket").dblclick()
    expect(page.locator(".next.first .tag")).to_have_text(["10 cards"] * 2)
    again = page.request.post(
        site, data=sent.value.post_data, headers={"Content-Type": "application/x-www-form-urlencoded"}
    )
    assert (again.url, len(club.books.contests)) == (page.url, 1)


def test_a_slow_double_click_does_not_reach_the_next_page(page, site, club):
    page.goto(f"{site}/contests/{club.create(['Ann', 'Bo'], 'match')}")
    press(page, "Put it aside")
    page.get_by_role("button", name="Take it up").hover()
    page.wait_for_load_state()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    page.get_by_role("link", name="Matches").click()
    expect(page.locator(".contests .tag")).to_have_text("put aside")


def test_the_bracket_goes_on_following_while_someone_chooses_and_types(page, site, club):
    page.goto(f"{site}/contests/{club.create()}")
    page.get_by_label("Player to withdraw").select_option("Cy")
    page.get_by_label("Name of the latecomer").fill("Fa")
    club.rule("Di", "Ed")
    expect(page.locator("#bracket .winner")).to_contain_text("Di", timeout=15_000)
    expect(page.get_by_label("Player to withdraw")).to_have_value("Cy")
    page.keyboard.type("y\n")
    expect(page.locator("#bracket")).to_contain_text("Fay")


def test_a_side_match_says_that_the_tournament_waits_and_slips_are_mended(page, site, club):
    club.create(title="Cup")
    page.get_by_label("At the bottom of the picture").fill("Anne")
    page.get_by_label("Next player").fill("bo")
    press(page, "Start the match")
    expect(page.get_by_role("status")).to_contain_text("“Cup” is put aside")
    page.get_by_role("link", name="Players").click()
    page.get_by_role("link", name="Anne").click()
    page.get_by_label("New name").fill("Ann")
    press(page, "Rename")
    press(page, "Merge them")
    page.get_by_role("link", name="Matches").click()
    page.get_by_role("link", name="Ann v Bo").click()
    page.get_by_text("or remove it").click()
    press(page, "Remove…")
    assert club.standing.contest.kind == "match"
    press(page, "Remove it")
    expect(page.locator(".contests li")).to_contain_text(["at the table"])
    assert list(club.histories) == FIVE


def test_a_result_that_was_set_aside_returns_at_a_click(page, site, club):
    contest = club.create()
    club.rule("Di", "Ed"), club.rule("Ann", "Di", "2-1")
    club.rule("Ed", "Di", confirmed=True), club.rule("Di", "Ed", confirmed=True)
    page.goto(f"{site}/contests/{contest}")
    expect(page.locator(".next.first")).to_contain_text("An earlier result (Ann won 2–1) stopped counting")
    press(page, "Count it again")
    expect(page.locator("#bracket .winner")).to_contain_text(["Di", "Ann"])


def test_every_figure_of_the_players_fits_a_phone(page, site, club):
    played("g", ["Maximiliane Oberhuber-Featherstonehaugh", "Bo"])
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/players", "/players?name=Bo"):
        page.goto(site + path)
        edges = page.locator(".figures td").evaluate_all("cells => cells.map(td => td.getBoundingClientRect().right)")
        assert max(edges) <= 360 == page.evaluate("document.documentElement.scrollWidth")


def test_the_results_can_be_read_where_no_table_can_be_claimed(club, page):
    club.create(title="Cup")
    (club.database.path.parent / "tables").write_text("A file in the place of the locks.")
    add_routes(app := create_app(access := Access()), Table())
    with Server(app) as server:
        page.goto(f"http://127.0.0.1:{server.listen(port=0)}/club?token={access.token}")
        page.get_by_role("link", name="Cup").click()
        expect(page.locator("#bracket")).to_be_visible()
