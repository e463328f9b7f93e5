import errno
import socket

import av
import pytest

from referee.causes import cause_of
from referee.languages import speaking, translated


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
