"""The live page in a real browser, over a scripted table."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from referee.game.rules import Rules
from referee.live import settings
from referee.live.readiness import Readiness
from referee.live.voice import Announcement
from referee.video.phone import Phone
from referee.web.site import serving
from tests.club.matches import start_match
from tests.live.scripted import DECK, eventually

# A test machine has no loudspeaker or voices, so note what would have been played.
EARS = """
window.spoken = [];
window.notes = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.assign(speechSynthesis, {
  getVoices: () => [{ lang: "en-GB", localService: false, default: true }, { lang: "en-GB", localService: true },
    { lang: "de-DE", localService: true }],
  speak(sentence) {
    if (!sentence.text) return;
    spoken.push(sentence.voice.localService ? sentence.text : "said by an online voice");
    window.speaking = sentence;
    if (!window.slowly) sentence.onend();
  },
  cancel: () => window.slowly && spoken.push("(cut)"),
});
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { notes.push(this.frequency.value); start.call(this, at); };
"""
WHISTLE_HZ = 2830


@pytest.fixture(scope="module")
def browser(launch_browser):
    with launch_browser() as shared:
        yield shared


@pytest.fixture
def page(browser, request):
    """At a small laptop's size. An indirect parameter gives the browser's language."""
    size = {"width": 1366, "height": 650}
    with browser.new_context(locale=getattr(request, "param", "en-GB"), viewport=size) as context:
        yield context.new_page()


@pytest.fixture
def show(page, script):
    """Opens a table's page with its sound on. Script errors and requests to other hosts fail the test."""
    faults = []
    page.add_init_script(EARS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url))
    with ExitStack() as stack:

        def open_page(*args, phone=None, details=False, **options):
            table = script(*args, **options)
            page.goto(
                stack.enter_context(
                    serving(table.table, DECK, table.club, port=0, phone=phone, address="127.0.0.1")
                ).page
            )
            expect(page.locator("#banner.aiming")).to_be_attached()
            page.locator("#health").click()
            expect(page.get_by_text(re.compile("keeps this page silent|hält diese Seite stumm"))).to_be_hidden()
            if details:
                page.get_by_role("button", name=re.compile("Details|Einzelheiten")).click()
            return table

        yield open_page
    assert faults == []


def spoken(page, last):
    eventually(lambda: last in "".join(page.evaluate("spoken")[-1:]))
    return page.evaluate("spoken")


def test_a_foul_is_heard_shown_replayed_overruled_and_restored_by_keyboard(page, show):
    table = show()
    table.open()
    table.play("top", 1, None)
    table.play("bottom", 0, "3 red star", after_s=0.5)
    assert spoken(page, "Stop") == ["Stop, Ann."] and WHISTLE_HZ in page.evaluate("notes")
    expect(page.locator("#call")).to_have_text("Stop, AnnThree red stars on two green moons.Take back three red stars.")
    expect(page.locator("#marks polygon")).to_have_count(1)
    expect(page.locator("#evidence img")).to_have_count(2)
    expect(page.locator(".left")).to_have_text(["29", "28"])
    eventually(lambda: page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)"))
    page.keyboard.press("r")
    expect(page.get_by_alt_text("Slow replay")).to_be_visible()
    page.keyboard.press("o")
    expect(page.locator(".left")).to_have_text(["28", "28"])
    assert spoken(page, "Blink")[-4:] == ["Three", "Two", "One", "Blink!"]
    expect(page.locator("#plays")).to_be_hidden()
    page.keyboard.press("d")
    expect(page.locator("#plays li").first).to_contain_text("Legal (corrected)")
    page.keyboard.press("u")
    expect(page.locator(".left")).to_have_text(["29", "28"])


def test_a_card_and_its_seat_are_corrected_from_the_list(page, show):
    table = show(details=True)
    table.open()
    table.play("bottom", 0, "3 brown star")
    page.locator("#plays button").click()
    page.get_by_label("Colour").first.select_option("green")
    page.get_by_label("Player", exact=True).select_option("Bo")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#plays li")).to_contain_text("Bothree green stars✓ Legal")
    expect(page.locator(".left")).to_have_text(["29", "28"])


def test_space_counts_down_and_later_confirms_a_tie(page, show):
    table = show(Rules(deal=(3, 3), stall_s=4))
    page.keyboard.press("Space")
    assert spoken(page, "Blink") == ["Three", "Two", "One", "Blink!"]
    table.open()
    table.play("bottom", 0, "2 red star")
    table.play("top", 1, "4 red moon")
    table.wait(4.2)
    expect(page.locator("#call h1")).to_have_text("Stuck?")
    page.keyboard.press("Space")
    expect(page.locator("#call h1")).to_have_text("It is a tie")


def test_three_players_are_set_up_and_their_names_stay_text(page, show):
    table = show(names=())
    names = ["<img src=x onerror=alert(1)>", 'Zoë & "Bo"', "纸牌"]
    page.keyboard.press("n")
    page.get_by_role("button", name="Three players").click()
    form = page.get_by_role("dialog")
    for number, name in enumerate([*names[:2], names[0]], 1):
        form.get_by_label(f"Player {number}", exact=True).fill(name)
    page.get_by_label("Cards for player 1").fill("18")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("is there twice")
    form.get_by_label("Player 3", exact=True).fill(names[2])
    page.keyboard.press("Enter")
    expect(page.locator(".left")).to_have_text(["18", "20", "20"])
    table.open("2 green moon", "4 blue drop", "1 red star")
    table.play("bottom", 0, "3 red star")
    expect(page.locator("#call h1")).to_have_text(f"Stop, {names[0]}")
    expect(page.locator(".player h2")).to_have_text(names)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def doubtful_game(table):
    table.open()
    table.play("bottom", 0, "2 red star")
    table.play("bottom", 0, "3 red moon")
    table.play("top", 1, "4 gray bolt", direct=0.5, unseen=0.5, seat_chance=0.5)
    table.gather()


def test_a_doubtful_result_is_one_question_that_can_wait_or_be_settled_by_a_count(page, show):
    table = show()
    start_match(table.club, ["Ann", "Bo"], games=5, deal=(4, 2))
    expect(page.locator("#match")).to_contain_text("Best of 5")
    doubtful_game(table)
    spoken(page, "Who won?")
    expect(page.locator("#banner .choice")).to_have_text([re.compile("^Ann"), re.compile("^Bo")])
    doubtful_game(table)
    page.locator("#notices").get_by_role("button", name="Bo").click()
    expect(page.locator("#match")).to_contain_text("Bo leads 1–0")
    page.locator("#banner").get_by_role("button", name="Count the cards left").click()
    page.get_by_role("dialog").get_by_label("Ann").fill("0")
    page.get_by_role("dialog").get_by_label("Bo").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#call h1")).to_have_text("Ann wins")
    expect(page.locator(".wins")).to_have_text(["★", "★"])


def test_three_games_need_no_key_or_click_and_the_running_score_is_heard(page, show):
    table = show(Rules(deal=(3, 3)))
    for seat, last in (("bottom", "rematch"), ("top", "1 all"), ("top", "2 to 1")):
        table.win(seat)
        heard = spoken(page, last)
        table.gather()
    assert heard == [
        *("Ann wins.", "Deal and flip for a rematch."),
        *("Bo wins.", "Tonight, it is 1 all."),
        *("Bo wins.", "Tonight, Bo leads 2 to 1."),
    ]
    expect(page.locator(".wins")).to_have_text(["★", "★★"])


def test_the_queue_cuts_off_an_explanation_but_never_an_instruction(page, show):
    table = show()
    page.evaluate("window.slowly = true")
    table.table.announce(Announcement("", "An explanation"))
    table.table.announce(Announcement("", "More of it"))
    spoken(page, "An explanation")
    table.table.announce(Announcement("", "An instruction, which is long enough to be going on still", True, True))
    spoken(page, "An instruction")
    table.table.announce(Announcement("whistle", "Stop", urgent=True))
    eventually(lambda: WHISTLE_HZ in page.evaluate("notes"))
    page.evaluate("speaking.onend()")
    assert [said[:14] for said in spoken(page, "Stop")] == ["An explanation", "(cut)", "An instruction", "Stop"]


def test_the_first_minute_asks_who_plays_though_the_cards_are_flipped_and_offers_a_child_a_fair_deal(page, show):
    table = show(names=(), record=None)
    page.get_by_label("Player 1").fill("Ann")
    table.open()
    table.play("bottom", 0, "2 red star")
    page.get_by_label("Player 2").fill("Bo")
    page.get_by_label("A child").last.check()
    page.get_by_role("button", name="Let's play").click()
    expect(page.locator("#welcome")).to_be_hidden()
    expect(page.locator(".player h2")).to_have_text(["Ann", "Bo"])
    table.gather()
    expect(page.locator("#notices")).to_contain_text("36 cards for Ann and 24 cards for Bo.")
    page.get_by_role("button", name="Use this deal").click()
    eventually(lambda: table.state["next"]["deal"] == (36, 24))
    kept = settings.recall()
    assert (kept.welcomed, kept.gentle, kept.record, kept.children) == (True, True, False, ["Bo"])
    assert table.stored.state.rules.deal is None, "the deal is for the next game"


def test_the_suggested_deal_gives_the_faster_player_more(page, show):
    table = show(Rules(deal=(21, 21)))
    table.open()
    for turn in range(30):
        table.play("top" if turn % 3 == 0 else "bottom", 0, "2 red star", after_s=0.8)
    table.wait(1.2)
    page.get_by_role("button", name="Use this deal").click()
    eventually(lambda: table.state["next"]["deal"] == (28, 14))
    expect(page.get_by_role("button", name="Use this deal")).to_be_hidden()


def test_recording_is_asked_about_once(page, show):
    table = show(record=None)
    page.get_by_role("button", name="Do not record").click()
    expect(page.get_by_text("Record games for replays?")).to_be_hidden()
    assert table.table.record is False


def test_a_question_is_soft_names_nobody_and_one_key_settles_it(page, show):
    table = show(details=True)
    table.open()
    table.play("bottom", 0, "3 red star", direct=0.7)
    table.wait(3.2)
    assert spoken(page, "Look") == ["Look under three red stars, please."]
    assert WHISTLE_HZ not in page.evaluate("notes")
    expect(page.locator(".questioned")).to_contain_text("three red stars")
    assert "Ann" not in page.locator("#banner").inner_text() + page.locator("#plays").inner_text()
    page.keyboard.press("f")
    expect(page.locator("#call h1")).to_have_text("Stop, Ann")
    page.keyboard.press("u")
    expect(page.locator("#banner.question")).to_be_visible()
    page.keyboard.press("y")
    expect(page.locator("#plays li")).to_contain_text("✓ Legal")


def test_a_double_click_or_a_save_is_one_correction_and_a_verdict_keeps_the_changed_card(page, show):
    table = show(details=True)
    table.open()
    table.play("bottom", 0, "3 red star")
    page.get_by_role("button", name="Overrule").dblclick(delay=60)
    expect(page.locator("#plays li")).to_contain_text("Legal")
    page.locator("#plays button").click()
    page.get_by_label("Count", exact=True).first.select_option("4")
    page.get_by_label("Player", exact=True).select_option("Bo")
    page.get_by_role("button", name="It was a foul").click()
    expect(page.locator("#plays li")).to_contain_text("Bofour red stars✕ Foul")
    assert len(table.stored.record.standing) == 2
    page.get_by_role("button", name="Undo").dblclick(delay=150)
    expect(page.locator("#plays li")).to_contain_text("Annthree red stars✓ Legal")
    assert len(table.stored.record.standing) == 1


def test_a_missed_card_is_added_on_top_or_beneath_a_play(page, show):
    table = show(details=True)
    table.open()
    table.play("bottom", 0, "3 red star")
    page.locator("#plays button").click()
    page.get_by_role("button", name="A card was missed beneath it").click()
    page.get_by_label("Player", exact=True).select_option("Bo")
    page.get_by_label("Count", exact=True).select_option("3")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("Choose the count, the colour and the shape.")
    page.get_by_label("Colour").select_option("green")
    page.get_by_label("Shape").select_option("bolt")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#plays li")).to_contain_text(
        ["Annthree red stars✓ Legal", "Bothree green bolts✓ Legal (added)"]
    )
    page.keyboard.press("a")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".left")).to_have_text(["27", "28"])


def test_seats_swapped_after_a_game_are_for_the_next_and_correcting_that_game_asks_first(page, show):
    table = show(Rules(deal=(3, 3)), details=True)
    table.win("bottom")
    expect(page.locator("#banner.end")).to_be_visible()
    for form, answer, winner in (
        ("Players and rules", None, "Ann"),
        ("Correct the players", "Leave it as it is", "Ann"),
        ("Correct the players", "Change it", "Bo"),
    ):
        page.get_by_role("button", name=form).click()
        page.get_by_role("button", name="Swap seats").click()
        page.get_by_role("button", name="Save").click()
        if answer:
            page.get_by_role("alertdialog").get_by_role("button", name=answer).click()
        if answer == "Leave it as it is":
            page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(page.locator("#call h1")).to_have_text(f"{winner} wins")
        assert (table.counted, table.state["next"]["names"]) == (winner, ("Bo", "Ann"))


def test_a_result_set_by_hand_can_be_handed_back(page, show):
    table = show(Rules(deal=(3, 3)))
    table.win("bottom")
    expect(page.locator("#banner.end")).to_be_visible()
    page.keyboard.press("w")
    page.get_by_role("button", name="It does not count").click()
    page.get_by_role("button", name="Change it").click()
    spoken(page, "This game does not count.")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("w")
    page.get_by_role("button", name="Go by the count").click()
    expect(page.locator("#call h1")).to_have_text("Ann wins")


def test_a_family_sets_its_house_rules_on_the_page(page, show):
    table = show(details=True)
    page.keyboard.press("n")
    page.get_by_label("Gentle, for children").check()
    page.get_by_label("Ask “Stuck?”").select_option("off")
    page.get_by_label("One colour", exact=True).select_option("red")
    page.get_by_label("The other colour").select_option("green")
    page.get_by_label("When unsure of a foul").uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    table.open()
    table.play("bottom", 0, "3 red star")
    table.play("bottom", 0, "1 gray bolt", direct=0.7)
    table.play("top", 1, "3 brown star")
    assert spoken(page, "Wait") == ["Wait, Bo."]
    assert WHISTLE_HZ not in page.evaluate("notes") and not table.state["next"]["stall_alarm"]
    expect(page.locator("#plays .verdict")).to_have_text(["✕ Oops", "? Unverified", "✓ Legal"])


def test_the_piles_and_the_plays_outlast_notices_long_names_and_a_lost_phone(page, show):
    table = show(
        names=("Maximiliane Theodora von Hohenzollern-Sigmaringen", "Bo"), record=None, phone=Phone(), details=True
    )
    table.open()
    table.play("bottom", 0, "3 red star")
    table.table.readiness = Readiness(False, "This deck is not one that the referee knows.", "/setup/deck")
    table.table.warn("light-changed", "The light has changed.")
    table.wait(1.6)
    expect(page.locator("#notices")).to_contain_text("No foul can be called. This deck is not one")
    assert min(card.bounding_box()["height"] for card in page.locator("#piles svg").all()) > 90
    table.table.health.camera = "lost"
    expect(page.locator(".qr")).to_be_visible()
    assert page.locator("#plays").bounding_box()["height"] > 60
    expect(page.locator("#plays li")).to_be_visible()


@pytest.mark.parametrize("page", ["de-DE"], indirect=True)
def test_a_game_is_called_in_german_until_another_language_is_chosen(page, show):
    table = show(Rules(deal=(3, 3)), details=True)
    expect(page.locator("#answers kbd")).to_have_text("Leertaste")
    table.open()
    table.play("top", 1, "4 red star")
    table.play("bottom", 0, "1 red star")
    table.wait(1.6)
    assert spoken(page, "zurück") == [
        "Stopp, Ann.",
        "Ann legte einen roten Stern auf zwei grüne Monde.",
        "Nimm einen roten Stern zurück.",
    ]
    expect(page.locator("#plays li")).to_contain_text(["Annein roter Stern✕ Foul", "Bovier rote Sterne✓ Gültig"])
    table.take_back("bottom", 0, "2 green moon")
    table.play("bottom", 0, "2 red star")
    table.play("bottom", 0, "3 red moon")
    table.wait(1.2)
    assert "Ann gewinnt." in spoken(page, "Revanche")
    expect(page.locator("#call h1")).to_have_text("Ann gewinnt")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    assert table.state["game"]["end"]["words"].startswith("Ann wins")
    page.get_by_label("Sprache").select_option("fr")
    expect(page.locator("#call h1")).to_have_text("Ann gagne")


def test_every_key_that_is_shown_does_one_thing(page, show):
    table = show(details=True)
    table.open()
    expect(page.get_by_role("button", name="We are stuck")).to_be_visible()
    expect(page.locator("[aria-keyshortcuts=Space]")).to_have_count(1)
    table.play("bottom", 0, "2 red star")
    page.locator("#plays button").click()
    page.keyboard.press("f")
    expect(page.locator("#plays li")).to_contain_text("Foul (corrected)")


def test_a_video_that_has_ended_offers_no_next_game(page, show):
    table = show(Rules(deal=(3, 3)))
    table.win("bottom")
    expect(page.get_by_role("button", name="Count us in")).to_be_visible()
    table.table.health.camera = "ended"
    expect(page.get_by_role("button", name=re.compile("Count us in|Pause"))).to_have_count(0)


def test_a_long_first_name_is_shown_whole(page, show):
    table = show(Rules(deal=(2, 2)), names=("Ann", "Maximiliane"))
    cut = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    expect(page.locator(".player h2")).to_have_count(2)
    assert page.locator(".player h2").evaluate_all(cut) == 0
    table.open()
    table.play("bottom", 0, "2 red star", seat_chance=0.6)
    table.gather()
    expect(page.locator("#banner .choice")).to_have_count(2)
    assert page.locator("#banner .choice, .player h2").evaluate_all(cut) == 0


def test_players_who_were_named_in_the_table_test_are_still_asked_about_a_child(page, show):
    table = show(names=())
    table.table.lineup.reseat(("Bo", "Ann"), None)
    expect(page.get_by_label("Player 2")).to_have_value("Ann")
    page.get_by_label("A child").first.check()
    page.get_by_role("button", name="Let's play").click()
    expect(page.locator("#notices")).to_contain_text("24 cards for Bo and 36 cards for Ann.")
