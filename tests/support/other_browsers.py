"""Debian's Firefox and WebKitGTK, driven by WebDriver.

Playwright drives only its own builds of the two, and Debian has no geckodriver. So Firefox is
spoken to in Marionette, which has WebDriver's commands under other names.
"""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import requests

from tests.support.stack import eventually
from wyps._services.stack import debian

PACKAGES = {"firefox": ["firefox-esr"], "webkit": ["webkit2gtk-driver", "xvfb"]}

# Each command's route in WebDriver, by its name in Marionette.
ROUTES = {
    "Navigate": "POST /url",
    "GetCurrentURL": "GET /url",
    "FindElements": "POST /elements",
    "ElementClick": "POST /element/{id}/click",
    "ElementSendKeys": "POST /element/{id}/value",
    "GetElementText": "GET /element/{id}/text",
    "GetElementCSSValue": "GET /element/{id}/css/{propertyName}",
}

OFFLINE = {
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "services.settings.server": "data:,",
}


class Browser:
    def __init__(self, command):
        self.command = command

    def open(self, url):
        self.command("Navigate", url=url)

    @property
    def url(self):
        return self.command("GetCurrentURL")

    def all(self, selector):
        found = self.command("FindElements", using="css selector", value=selector)
        return [id for element in found for id in element.values()]

    def _on(self, selector, name, **fields):
        return self.command(name, id=eventually(lambda: self.all(selector))[0], **fields)

    def click(self, selector):
        self._on(selector, "ElementClick")

    def type(self, selector, text):
        self._on(selector, "ElementSendKeys", text=text)

    def text(self, selector):
        return self._on(selector, "GetElementText")

    def style(self, selector, name):
        return self._on(selector, "GetElementCSSValue", propertyName=name)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _connected(port):
    with suppress(ConnectionError):
        return socket.create_connection(("127.0.0.1", port), timeout=120)


@contextmanager
def _running(name, scratch, command, **environment):
    (root, *_) = debian.unpacked(name)
    fonts = scratch / "fonts.conf"
    fonts.write_text(
        f"<fontconfig><dir>{root}/usr/share/fonts</dir><cachedir>{scratch}/fonts</cachedir></fontconfig>"
    )
    environment |= debian.libraries_for(root) | {
        "HOME": str(scratch),
        "PATH": os.environ["PATH"],
        "FONTCONFIG_FILE": str(fonts),
        "XDG_DATA_DIRS": f"{root}/usr/share:/usr/share",
    }
    with (scratch / "browser.log").open("a") as log:
        process = subprocess.Popen(
            command, cwd=root / "usr", env=environment, stdout=log, stderr=log, process_group=0
        )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(scratch):
    port, profile = _free_port(), scratch / "profile"
    profile.mkdir()
    preferences = (OFFLINE | {"marionette.port": port}).items()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences)
    )
    start = ["lib/firefox-esr/firefox-esr", "--headless", "--marionette", "--profile", profile]
    with (
        _running("firefox", scratch, start),
        eventually(lambda: _connected(port), 180) as connection,
        connection.makefile("rb") as incoming,
    ):

        def receive():
            length = b"".join(iter(lambda: incoming.read(1) or b":", b":"))
            return json.loads(incoming.read(int(length)))

        def command(name, **fields):
            message = json.dumps([0, 1, f"WebDriver:{name}", fields])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, answer = receive()
            assert not error, error
            return answer.get("value") if isinstance(answer, dict) else answer

        receive()
        command("NewSession")
        yield Browser(command)


@contextmanager
def webkit(scratch):
    (root, *_), port = debian.unpacked("webkit"), _free_port()
    display = f":{port}"
    keys = next(p for p in (root / "usr/share/X11/xkb", "/usr/share/X11/xkb") if Path(p).is_dir())
    program = next(root.glob("usr/lib/*/webkit2gtk-*/MiniBrowser"))
    screen = [
        "bin/Xvfb",
        display,
        "-screen",
        "0",
        "1280x1024x24",
        "-nolisten",
        "tcp",
        "-xkbdir",
        keys,
    ]
    driver = ["bin/WebKitWebDriver", f"--port={port}"]
    with ExitStack() as scope:
        scope.enter_context(_running("webkit", scratch, screen))
        eventually(lambda: Path(f"/tmp/.X11-unix/X{port}").exists())
        software = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
        scope.enter_context(_running("webkit", scratch, driver, DISPLAY=display, **software))
        eventually(lambda: _connected(port)).close()
        http = scope.enter_context(requests.Session())
        http.trust_env = False

        def send(method, path, body):
            url = f"http://127.0.0.1:{port}/session{path}"
            response = http.request(
                method, url, json=body if method == "POST" else None, timeout=180
            )
            assert response.ok, response.text
            return response.json()["value"]

        options = {"binary": str(program), "args": ["--automation"]}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
        session = send("POST", "", wanted)["sessionId"]

        def command(name, **fields):
            method, path = ROUTES[name].format_map(fields).split()
            return send(method, f"/{session}{path}", fields)

        yield Browser(command)


def _relocate(root):
    """WebKit and Xvfb start other programs from /usr. Make that the working folder instead."""
    paths = {"bin/Xvfb": b"/usr/bin\0"} if (root / "usr/bin/xkbcomp").exists() else {}
    for folder in root.glob("usr/lib/*/webkit2gtk-*"):
        inside = folder.relative_to(root)
        paths[f"lib/*/lib{folder.name}.so.*.*"] = f"/{inside}".encode()
    for pattern, path in paths.items():
        for file in (root / "usr").glob(pattern):
            if path in (content := file.read_bytes()):
                file.write_bytes(content.replace(path, path.replace(b"/usr", b"././", 1)))


def install():
    for name, packages in PACKAGES.items():
        if not debian.unpacked(name):
            debian.shelve(name, [*packages, "fonts-dejavu-core"])
    _relocate(debian.unpacked("webkit")[0])
