"""Drives a headless Chromium through its DevTools protocol, over a pair of pipes."""

import base64
import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from pyengine.devtools.building.tools import require

# It may reach the loopback address alone.
_OPTIONS = (
    "--headless", "--no-sandbox", "--remote-debugging-pipe", "--disable-background-networking", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-dev-shm-usage", "--disable-gpu",
)  # fmt: skip


class Tab:
    def __init__(self, commands: BinaryIO, replies: BinaryIO) -> None:
        self._commands, self._replies, self._numbers, self._unread = commands, replies, count(1), b""
        self._session: dict[str, str] = {}
        self.console: list[str] = []
        self.target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = {
            "sessionId": self.send("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        }
        self.send("Runtime.enable")
        self.send("Page.enable")

    def send(self, method: str, **params: Any) -> Any:
        number = next(self._numbers)
        self._commands.write(
            json.dumps({"id": number, "method": method, "params": params} | self._session).encode() + b"\0"
        )
        while (message := self._receive()).get("id") != number:
            if message.get("method") == "Runtime.consoleAPICalled":
                self.console += (str(each.get("value", each.get("description"))) for each in message["params"]["args"])
        assert "error" not in message, message
        return message["result"]

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            more = self._replies.read(1 << 20)
            assert more, "Chromium has gone"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def js(self, expression: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply["result"].get("description")
        return reply["result"].get("value")

    def python(self, source: str) -> Any:
        return self.js(f"pyodide.runPython({json.dumps(source)})")

    def wait_for(self, expression: str, seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not self.js(expression):
            assert time.monotonic() < deadline, f"{expression} never came true:\n" + "\n".join(self.console[-20:])
            time.sleep(0.05)

    def key(self, code: str, *, down: bool) -> None:
        self.send("Input.dispatchKeyEvent", type="keyDown" if down else "keyUp", code=code, key=code)

    def touch(self, *points: tuple[float, float]) -> None:
        """With none, every finger lifts."""
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.send("Input.dispatchTouchEvent", type="touchStart" if points else "touchEnd", touchPoints=fingers)

    def place_on(self, selector: str, across: float = 0.5, down: float = 0.5) -> tuple[float, float]:
        box = self.js(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def be_a_phone(self, width: int, height: int) -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=True)
        self.send("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=5)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))


@contextmanager
def open_tab() -> Iterator[Tab]:
    program = require("chromium", "Testing the web build", "Install Debian's chromium.")
    (its_input, commands), (replies, its_output) = os.pipe(), os.pipe()
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = (
            "sh",
            "-c",
            'exec "$@" 3<&0 4>&1 </dev/null >/dev/null',
            "-",
            program,
            *_OPTIONS,
            f"--user-data-dir={profile}",
        )
        with subprocess.Popen(command, stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL) as process:
            os.close(its_input), os.close(its_output)
            try:
                with os.fdopen(commands, "wb", 0) as sink, os.fdopen(replies, "rb", 0) as source:
                    yield Tab(sink, source)
            finally:
                process.terminate()
