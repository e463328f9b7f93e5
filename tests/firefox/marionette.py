"""Drives a stock Firefox by Marionette, the protocol behind geckodriver. Playwright needs a build of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.live.scripted import eventually

PATIENCE_S = 180
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # The pages are at a number, and Firefox's own services are not to be reached.
    "network.proxy.type": 0,
    "browser.dom.window.dump.enabled": True,
    "intl.accept_languages": "en",
}


class _Redrawn(Exception):
    """The element or the page was replaced meanwhile."""


class Firefox:
    def __init__(self, line, log):
        self._line, self._log = line, log
        self._read()
        self.call("NewSession")

    def call(self, command, **values):
        """`command` is one of WebDriver's, by Marionette's name for it."""
        packet = json.dumps([0, 1, f"WebDriver:{command}", values]).encode()
        self._line.write(b"%d:%s" % (len(packet), packet))
        self._line.flush()
        _, _, error, result = self._read()
        if error:
            passing = error["error"] == "stale element reference" or "unloaded" in error["message"]
            raise (_Redrawn if passing else AssertionError)(error["message"])
        return result.get("value", result) if isinstance(result, dict) else result

    def evaluate(self, expression, *arguments):
        while True:
            with suppress(_Redrawn):
                return self.call("ExecuteScript", script=f"return {expression}", args=arguments)

    def wait_for(self, expression, *arguments):
        """Until it is true, on whichever page is open by then."""
        until = time.monotonic() + PATIENCE_S
        while not (value := self.evaluate(expression, *arguments)):
            assert time.monotonic() < until, f"{arguments or expression}: {self.evaluate('document.body.innerText')}"
            time.sleep(0.2)
        return value

    def find(self, selector, text=""):
        fitting = "[...document.querySelectorAll(arguments[0])].find((one) => one.textContent.includes(arguments[1]))"
        (handle,) = self.wait_for(fitting, selector, text).values()
        return handle

    def click(self, selector, text=""):
        while True:
            with suppress(_Redrawn):
                return self.call("ElementClick", id=self.find(selector, text))

    @property
    def script_errors(self):
        lines = self._log.read_text(errors="replace").splitlines()
        return [line for line in lines if line.startswith("JavaScript error: http")]

    def _read(self):
        digits = b""
        while (digit := self._line.read(1)) != b":":
            assert digit, "Firefox has gone"
            digits += digit
        return json.loads(self._line.read(int(digits)))


@contextmanager
def launched(program, profile):
    settings = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(settings))
    command, port = [program, "--headless", "--marionette", "--profile", profile], profile / "MarionetteActivePort"
    with (log := profile / "log").open("wb") as said, subprocess.Popen(command, stdout=said, stderr=said) as process:
        try:
            address = "127.0.0.1", int(eventually(lambda: port.exists() and port.read_text(), PATIENCE_S))
            with socket.create_connection(address, 2 * PATIENCE_S) as connection, connection.makefile("rwb") as line:
                yield Firefox(line, log)
        finally:
            process.kill()
