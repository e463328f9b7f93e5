import asyncio
import http.client
import json
import os
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import pytest

from benchmark.loopback import jpeg
from referee.errors import RefereeError
from referee.files import config_folder
from referee.game.moves import Placement
from referee.live.pictures import Still
from referee.video.phone import Phone
from referee.web.access import Access
from referee.web.certificate import tls_for
from referee.web.site import serving
from tests.live.scripted import DECK, picture, seen

ROUTES = ["/", "/video", "/socket", "/cards/x", "/clips/x", "/club", "/phone", "/phone/socket", "/static/live.js"]


@pytest.fixture
def site(script):
    table = script()
    table.phone = Phone()
    with serving(table.table, DECK, table.club, phone=table.phone, address="127.0.0.1", port=0) as addresses:
        parts = urlsplit(addresses.page)
        table.port, table.token = parts.port, parts.query.removeprefix("token=")
        table.cookie = {"Cookie": f"referee-{table.port}={table.token}"}
        yield table


def ask(site, path, headers, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=20)
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_every_route_needs_the_token_our_host_and_our_origin(site):
    strangers = [
        {},
        {"Cookie": f"referee-{site.port}=guess"},
        {**site.cookie, "Host": f"elsewhere.example:{site.port}"},
        {**site.cookie, "Origin": "http://elsewhere.example"},
        {**site.cookie, "Origin": "null"},
        {**site.cookie, "Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"},
    ]
    for path in ROUTES:
        assert ask(site, path, site.cookie).status != 403
        assert {ask(site, path, headers).status for headers in strangers} == {403}, path
    assert {ask(site, "/command", headers, '{"do": "pause", "paused": true}').status for headers in strangers} == {403}
    assert not site.table.paused


def test_the_token_moves_from_the_address_to_a_cookie(site):
    response = ask(site, f"/club?token={site.token}", {})
    assert (response.status, response.getheader("Location")) == (303, "/club")
    assert site.token in response.getheader("Set-Cookie") and "HttpOnly" in response.getheader("Set-Cookie")


def test_network_addresses_are_hosts_only_when_shared():
    assert not Access().knows_host("192.168.1.20") and Access(shared=True).knows_host("192.168.1.20")


def test_commands_are_capped_in_size_and_rate(site):
    assert ask(site, "/command", site.cookie, json.dumps({"do": "countdown", "x": "x" * 5000})).status == 413
    assert [ask(site, "/command", site.cookie, body).status for body in ("[", "[]", b"\xff")] == [400] * 3
    assert any(ask(site, "/command", site.cookie, '{"do": "countdown"}').status == 429 for _ in range(400))


def test_a_page_that_stops_reading_holds_up_neither_the_game_nor_other_pages(site):
    pictures = site.table.pictures
    with socket.create_connection(("127.0.0.1", site.port)) as stuck:
        pictures.close()
        pictures.latest = Still(0.0, bytes(30_000_000))  # More than the system will buffer.
        headers = f"Host: 127.0.0.1:{site.port}\r\nCookie: {site.cookie['Cookie']}"
        stuck.sendall(f"GET /video HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert stuck.recv(12) == b"HTTP/1.1 200"
        site.table.pictures = None
        site.open()
        site.feed(Placement(1, 1, 0, "bottom", seen("3 red star")))
        overrule = {"do": "edit", "game": site.table.game.id, "move": 1, "verdict": "legal"}
        assert ask(site, "/command", site.cookie, json.dumps(overrule)).status == 204


@pytest.mark.parametrize(
    ("message", "taken"),
    [
        (struct.pack("<d", 1) + jpeg(picture(1)), True),
        (struct.pack("<d", 1) + jpeg(picture(1, (4000, 200))), False),
        (struct.pack("<d", float("nan")) + jpeg(picture(1)), False),
        (b"no picture at all", False),
        (struct.pack("<d", 1) + jpeg(picture(1)) + bytes(1_600_000), False),
    ],
    ids=["good", "too wide", "no time", "no JPEG", "too long"],
)
def test_a_phone_may_send_only_pictures_of_a_fair_size(site, message, taken):
    async def send():
        address = f"http://127.0.0.1:{site.port}/phone/socket?token={site.token}"
        async with aiohttp.ClientSession() as client, client.ws_connect(address) as line:
            await line.send_bytes(message)
            return (await line.receive()).data

    with ThreadPoolExecutor() as pool:  # Playwright may have left a loop running on this thread.
        sent = pool.submit(asyncio.run, send())
    assert (not sent.exception() and sent.result() == "taken") == taken


def test_the_certificate_is_private_and_kept_until_the_address_changes():
    path = config_folder() / "phone.pem"
    tls_for("127.0.0.1")
    first = path.read_bytes()
    tls_for("127.0.0.1")
    assert path.read_bytes() == first and (os.name == "nt" or path.stat().st_mode & 0o077 == 0)
    tls_for("127.0.0.2")
    assert path.read_bytes() != first


def test_a_port_in_use_is_named(site):
    with (
        pytest.raises(RefereeError, match=f"Port {site.port} is in use"),
        serving(site.table, DECK, site.club, port=site.port),
    ):
        pass
