import errno
import http.client
import socket

import av
import pytest
from aiohttp import web

from referee.causes import cause_of
from referee.languages import speaking, translated
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.server import LOOPBACK, Server


def open_elsewhere():
    error = PermissionError(errno.EACCES, "Der Prozess kann nicht auf die Datei zugreifen")
    error.winerror = 32
    return error


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "the disk is full"),
        (av.error.ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused"), "the connection was refused"),
        (open_elsewhere(), "another program is using it"),
        (socket.gaierror(socket.EAI_NONAME, "Name or service not known"), "that address cannot be reached"),
        (TimeoutError(), "no answer"),
        (OSError(errno.ELOOP, "Too many levels of symbolic links"), "system error ELOOP"),
    ],
)
def test_a_system_error_is_put_in_our_own_words_in_every_language(error, cause):
    assert cause_of(error) == cause
    for language in ("de", "es", "fr"):
        with speaking(language):
            assert translated(cause_of(error)) != cause


@pytest.mark.parametrize("accept", ["text/html", "*/*"])
@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (web.HTTPNotFound, 404, "Fehler 404"),
        (lambda: web.HTTPRequestEntityTooLarge(4096, 5000), 413, "zu groß"),
        (lambda: OSError(errno.EROFS, "Read-only file system"), 500, "schreibgeschützt"),
        (KeyError, 500, "schiefgegangen"),
    ],
)
def test_an_error_that_no_page_expected_is_not_english(error, status, said, accept):
    async def fail(request):
        raise error()

    app = create_app(access := Access())
    app.router.add_post("/", fail)
    with Server(app) as server:
        connection = http.client.HTTPConnection(LOOPBACK, server.listen(port=0), timeout=60)
        connection.request("POST", f"/?token={access.token}", headers={"Accept": accept, "Accept-Language": "de"})
        answer = connection.getresponse()
        assert answer.status == status and said in answer.read().decode()
        connection.close()
