"""The home and set-up pages over a running station, with cameras that show one picture each."""

import asyncio
import http.client
import http.cookiejar
import json
import re
import socket
import ssl
import struct
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode, urlsplit

import aiohttp
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmark.loopback import jpeg
from calibration.readiness_watch import LIGHT_PAGE, ReadinessWatch
from fixtures.rooms import Spread
from referee import books
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.rules import Rules
from referee.library import games
from referee.live import settings
from referee.live.pictures import Pictures
from referee.live.station import Station, camera_choice
from referee.live.table import LiveTable
from referee.video import camera
from referee.vision.deck import Deck, built_in_path, decks_folder
from referee.vision.profile import saved_profile
from referee.web import access, visitors
from referee.web.banner import banner
from referee.web.setup import common
from referee.web.site import serving
from tests.calibration.conftest import clear_art
from tests.live.scripted import DECK, eventually

BARE = np.full((120, 160, 3), (40, 90, 140), np.uint8)


class Cameras:
    """Like real ones, each can be open only once at a time."""

    def __init__(self):
        self.shows, self.open = {"Lid": BARE, "Desk": BARE}, set()

    def listed(self):
        return [camera.Listing(number, name, "", number) for number, name in enumerate(self.shows)]

    def connect(self, name):
        if name in self.open:
            raise RefereeError(f"The camera {name} is busy.")
        self.open.add(name)
        return self._shots(name)

    def _shots(self, name):
        rng = np.random.default_rng(0)
        try:
            while True:
                time.sleep(0.05)
                yield time.monotonic(), cv2.add(self.shows[name], rng.integers(0, 4, self.shows[name].shape, np.uint8))
        finally:
            self.open.remove(name)


class Visitor:
    def __init__(self, address, station, cameras):
        self.address, self.station, self.table, self.cameras = address, station, station.table, cameras
        self.origin = address.split("/home")[0]
        self._browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        )
        self.visit(address.removeprefix(self.origin))

    def visit(self, path, body=None, **form):
        request = urllib.request.Request(self.origin + path, urlencode(form).encode() if form else body)
        request.add_header("Accept", "*/*" if body is not None else "text/html")
        try:
            answer = self._browser.open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.read().decode(errors="replace")


@pytest.fixture
def site(monkeypatch):
    cameras, club = Cameras(), books.Table()
    monkeypatch.setattr(camera, "cameras", cameras.listed)
    monkeypatch.setattr(camera.Camera, "connect", lambda self: cameras.connect(self.label))
    chosen = settings.Settings(record=True, names=["Ann", "Bo"])
    with closing(LiveTable(Rules(), chosen, club, Pictures())) as table:
        station = Station(table, lambda deck: lambda event, names: None, lambda text: None, checker=ReadinessWatch)
        running = threading.Thread(target=station.run)
        with serving(table, DECK, club, address="127.0.0.1", port=0, station=station) as addresses:
            running.start()
            try:
                yield Visitor(addresses.home, station, cameras)
            finally:
                station.stop.set()
                running.join()


def photograph(spread):
    return cv2.imencode(".png", spread.picture())[1].tobytes()


def test_the_camera_stays_off_until_a_page_needs_it(site):
    assert "Test my table" in site.visit("/home")[1] and not site.station.choice
    site.visit("/")
    eventually(lambda: site.table.health.camera == "on")
    assert site.cameras.open == {"Lid"}


def test_with_no_camera_the_phone_is_offered_and_is_listened_for_only_while_it_is_chosen(site):
    site.cameras.shows.clear()
    assert "Use a phone" in site.visit("/home")[1] and "https://" not in site.visit("/setup")[1]
    page = site.visit("/setup", use="phone")[1]
    address = urlsplit(page[page.index("https://") :].split("<")[0])
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE

    async def send_until_dismissed():
        async with aiohttp.ClientSession() as session:
            phone = await session.ws_connect(f"wss://{address.netloc}/phone/socket?{address.query}", ssl=trusting)
            await phone.send_bytes(struct.pack("<d", 1.0) + jpeg(BARE))
            await phone.receive()
            await asyncio.to_thread(eventually, lambda: site.table.pictures.latest)
            assert "https://" not in (await asyncio.to_thread(site.visit, "/setup", use="none"))[1]
            await phone.receive(60)
            return phone.closed

    with ThreadPoolExecutor(1) as thread:  # Playwright may have an event loop running on this one.
        assert thread.submit(asyncio.run, send_until_dismissed()).result()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", address.port))


def test_the_pages_load_and_claim_no_connection_while_there_is_no_picture(site, page):
    site.cameras.shows.clear()
    page.goto(site.address)
    page.goto(site.origin)
    expect(page.locator("#call h1")).to_have_text("No camera yet")
    expect(page.locator("#health")).to_have_text(re.compile("^games are recorded"))
    site.visit("/setup", use="phone")
    for path in ("/setup/test", "/setup"):
        page.goto(site.origin + path, wait_until="load")
    expect(page.locator("#invitation")).to_be_visible()


def test_a_camera_that_is_left_at_once_is_released(site):
    for name in ("Lid", "Desk"):
        site.station.use(camera_choice(name))
    site.station.wait_for(site.station.switch_off())
    eventually(lambda: not site.cameras.open)


def test_a_previewed_camera_can_be_chosen_and_the_clock_goes_on(site):
    site.visit("/")
    eventually(lambda: site.table.t > 0.5)
    site.visit("/setup")
    eventually(lambda: site.visit("/setup/camera/preview?name=Desk")[0] == 200)
    before = site.table.t
    assert "In use: Desk" in site.visit("/setup", camera="Desk")[1]
    site.visit("/")
    eventually(lambda: site.table.health.camera == "on" and site.cameras.open == {"Desk"})
    assert site.table.t > before and settings.recall().camera == "Desk"


@pytest.mark.parametrize(
    ("form", "cause"),
    [({"camera": "Desk"}, "Desk is busy"), ({"use": "stream", "address": "game.mp4"}, "begins with http")],
)
def test_a_source_that_cannot_be_used_is_explained(site, form, cause):
    site.cameras.open.add("Desk")
    status, page = site.visit("/setup", **form)
    assert status == 400 and cause in page
    assert "In use: Lid" in site.visit("/setup", camera="Lid")[1]


def test_cards_laid_out_during_set_up_start_no_game(site, monkeypatch):
    monkeypatch.setattr(visitors, "_REST_S", 600)
    piles = [Card(2, "red", "star"), Card(3, "blue", "moon")]
    site.cameras.shows["Lid"] = Spread(1, None, clear_art("classic"), piles).picture()
    site.visit("/setup")
    eventually(lambda: (latest := site.table.pictures.latest) and latest.t > 2)
    assert not site.table.games
    site.visit("/")
    eventually(lambda: site.table.playing, 90)


def test_ready_is_said_only_of_cards_that_can_be_read(site):
    known, strange = clear_art("classic"), clear_art("other")

    def lay(art, shape, fault=None):
        site.cameras.shows["Lid"] = Spread(1, fault, art, [Card(3, "blue", shape)]).picture()

    site.visit("/")
    lay(known, "moon")
    eventually(lambda: site.table.readiness.ready, 90)
    lay(known, "moon", "overexposed")
    eventually(lambda: site.table.readiness.link == LIGHT_PAGE, 90)
    assert not site.table.readiness.ready
    lay(strange, "house")
    eventually(lambda: site.table.readiness.ready, 90)


def test_players_who_wait_to_flip_with_their_cards_in_hand_are_told_of_no_fault(site, demo_video):
    site.cameras.shows["Lid"] = cv2.VideoCapture(str(demo_video)).read()[1]
    site.visit("/")
    eventually(lambda: site.table.health.frames > 40 and site.table.t > 5, 90)
    with site.table.lock:
        assert (banner(site.table)["title"], site.table.health.quads) == ("Deal, and flip together", [])


def test_the_example_leaves_no_trace_and_ends_when_its_page_is_left(site):
    site.visit("/example", go="")
    eventually(lambda: site.table.playing, 90)
    assert site.table.is_example and not site.cameras.open
    site.visit("/home")
    assert not site.table.is_example and not site.table.games and not games.ids()


def test_a_deck_is_learnt_from_photographs_then_renamed_and_forgotten(site):
    art = clear_art("other")
    cards = [Card.parse(text) for text in ("2 red house", "3 blue tree", "1 blue house", "4 red tree")]
    status, said = site.visit("/setup/learn/photograph?name=a.png", photograph(Spread(1, art=art, cards=cards)))
    assert status == 200 and json.loads(said)["cards"] == 4
    assert "cannot be called" in site.visit("/setup/learn", name="../x")[1]
    assert "only 2 of the usual six colours" in site.visit("/setup/learn", name="Größe 1")[1]
    page = "/setup/deck?" + urlencode({"name": "Größe 1"})
    assert "tick the box" in site.visit(page, **{"color:red": "blue"})[1]
    site.visit(page, **{"color:red": "<b>Rot", "title": "Speed"})
    assert Deck.load(decks_folder() / "Speed.json").colors == ["blue", "<b>rot"]
    assert site.visit(page)[0] == 404 and "&lt;b&gt;rot" in site.visit("/setup/deck?name=Speed")[1]
    site.visit("/setup/deck?name=Speed", forget="")
    assert not list(decks_folder().glob("*.json")) and (decks_folder() / "Speed.json.1.bak").exists()


def test_learning_never_replaces_a_deck_without_keeping_it(site):
    Deck.load(built_in_path("recent")).save(decks_folder() / "mine.json")
    before = (decks_folder() / "mine.json").read_bytes()
    site.visit(
        "/setup/learn/photograph", photograph(Spread(1, cards=[Card(2, "red", "star")], art=clear_art("classic")))
    )
    site.visit("/setup/learn", name="Mine")
    assert (decks_folder() / "mine.json.1.bak").read_bytes() == before


@pytest.mark.parametrize(
    ("body", "cause"), [(b"", "is empty"), (b"notes", "not a picture"), (bytes(2**20), "larger")], ids=len
)
def test_a_bad_photograph_is_named(site, monkeypatch, body, cause):
    monkeypatch.setattr(common, "LARGEST_PHOTOGRAPH_MB", 1)
    status, said = site.visit("/setup/light/photograph?name=Tisch.jpg", body)
    assert status == 400 and said.startswith("Tisch.jpg") and cause in said


def test_the_light_check_follows_the_lamp_saves_a_profile_and_gives_the_camera_back(site, page):
    art, cards = clear_art("classic"), [Card(2, "red", "star"), Card(3, "blue", "moon")]
    site.cameras.shows["Lid"] = Spread(1, "dark", art, cards).picture()
    page.set_default_timeout(90_000)
    page.goto(site.address)
    page.goto(f"{site.origin}/setup/light")
    page.get_by_role("heading", name="Too dark").wait_for()
    assert site.table.health.camera == "waiting"
    site.cameras.shows["Lid"] = Spread(1, None, art, cards).picture()
    page.get_by_role("heading", name="Too dark").wait_for(state="hidden")
    page.get_by_role("button", name="Remember this light").press("Enter")
    page.get_by_role("heading", name="Test my table").wait_for()
    assert saved_profile("Lid")
    page.goto(site.origin)
    eventually(lambda: site.table.health.camera == "on")


def test_another_device_cannot_set_up_or_stop_the_referee(site, monkeypatch):
    monkeypatch.setattr(access, "is_local", lambda request: False)
    answers = [site.visit("/setup"), site.visit("/setup/camera/preview?name=Desk"), site.visit("/stop", go="")]
    assert all(status == 403 and "only on the computer" in page for status, page in answers)
    assert not site.station.stop.is_set()


def test_a_tab_from_an_earlier_run_explains_itself_in_its_own_language(site):
    connection = http.client.HTTPConnection(urlsplit(site.origin).netloc, timeout=60)
    for method, path in (("GET", "/club"), ("POST", "/club/import")):
        connection.request(
            method, path, headers={"Accept": "text/html", "Accept-Language": "de", "Cookie": "referee-1=x"}
        )
        answer = connection.getresponse()
        assert answer.status == 403 and '<html lang="de">' in answer.read().decode()
    connection.request("GET", "/", headers={"Accept": "text/html"})
    assert "earlier run" in connection.getresponse().read().decode()
    connection.close()


@pytest.mark.parametrize(("path", "status"), [("/nowhere", 404), ("/stop", 405)])
def test_a_wrong_address_leads_home(site, path, status):
    answer = site.visit(path)
    assert answer[0] == status and 'href="/home"' in answer[1]
