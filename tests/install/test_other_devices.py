"""What a phone and a shared page are given: one encrypted port, and a token for each."""

import http.client
import socket
import ssl
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from referee.video.phone import Phone
from referee.web import phone as phone_page
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.invitations import Invitations
from referee.web.server import LOOPBACK, Server

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
NETWORK = "127.0.0.2"


@pytest.fixture
def site():
    async def anything(request):
        return web.Response()

    app = create_app(access := Access())
    phone_page.add_routes(app, Phone(), access)
    app.router.add_route("*", "/{anything:.*}", anything)
    with Server(app) as server:
        yield SimpleNamespace(port=server.listen(LOOPBACK, 0), invitations=Invitations(server, access, NETWORK))


class Device:
    def __init__(self):
        self.cookies = {}

    def open(self, link):
        self.host = (parts := urlsplit(link)).netloc
        assert parts.scheme == "https" and self.ask(f"{parts.path}?{parts.query}") == 303

    def ask(self, path, method="GET"):
        trusting = ssl.create_default_context()
        trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(self.host, timeout=60, context=trusting)
        connection.request(method, path, headers={"Cookie": "; ".join(map("=".join, self.cookies.items()))})
        with connection.getresponse() as answer:
            if cookie := answer.getheader("Set-Cookie"):
                self.cookies.update([cookie.split(";")[0].split("=")])
            connection.close()
            return answer.status


def test_a_phone_that_is_the_camera_can_do_nothing_else(site):
    (phone := Device()).open(link := site.invitations.invite_phone())
    assert {phone.ask(path) for path in ("/phone", "/static/phone.js", "/catalogue.js", "/alive")} == {200, 204}
    for path in ("/", "/video", "/socket", "/games", "/club", "/command", "/phone/other"):
        assert {phone.ask(path), phone.ask(path, "POST"), phone.ask(f"{path}?{urlsplit(link).query}")} == {403}


def test_a_phone_that_was_the_camera_can_open_a_shared_page_on_the_same_port(site):
    (phone := Device()).open(site.invitations.invite_phone())
    phone.open(site.invitations.share())
    assert phone.host == f"{NETWORK}:{site.port}" and phone.ask("/club", "POST") == phone.ask("/phone") == 200


def test_a_dismissed_phone_is_refused_while_the_shared_page_goes_on(site):
    (phone := Device()).open(first := site.invitations.invite_phone())
    (guest := Device()).open(site.invitations.share())
    site.invitations.dismiss_phone()
    assert (phone.ask("/phone"), guest.ask("/")) == (403, 200)
    assert site.invitations.invite_phone() != first and phone.ask("/phone") == 403


def test_with_nobody_invited_nothing_listens_on_the_network(site):
    site.invitations.invite_phone()
    site.invitations.dismiss_phone()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((NETWORK, site.port))
