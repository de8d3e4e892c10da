"""A browser tab with the console in it."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import expect

from running_node import RunningNode

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
SCREENSHOTS = os.environ.get("CONSOLE_SCREENSHOTS")

FLAWS = """() => {
    const flaws = [];
    const width = document.documentElement.clientWidth;
    for (const element of document.querySelectorAll("main *, dialog *")) {
        if (element.getBoundingClientRect().right > width + 1 && !element.matches(".endless")) {
            flaws.push(`wider than the screen: ${element.outerHTML.slice(0, 120)}`);
        }
    }
    for (const control of document.querySelectorAll("a, button, input, select")) {
        if (!(control.textContent.trim() || control.ariaLabel || control.labels?.length)) {
            flaws.push(`no name: ${control.outerHTML.slice(0, 120)}`);
        }
    }
    return flaws.concat(document.body.innerText.match(/\\bundefined\\b|NaN|Infinity|\\[object |Invalid Date/g) ?? []);
}"""


class Tab:
    """It notes each script error, each breach of the page's policy, and each request to anything but this machine."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.complaints: list[str] = []
        self.url = ""
        self.main = page.locator("main")
        self.dialog = page.get_by_role("dialog")
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", self._hear)
        page.on("request", self._see)

    def _hear(self, message: Any) -> None:
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.complaints.append(message.text)

    def _see(self, request: Any) -> None:
        if not request.url.startswith("http://127.0.0.1:"):
            self.complaints.append(request.url)

    def log_in(self, node: RunningNode, page: str = "overview", **query: str) -> None:
        self.url = node.url
        self.open(page, **query)
        self.page.get_by_label("Access key").fill(node.server.access_key)
        self.page.get_by_label("Secret key").fill(node.server.secret_key)
        self.press("Log in")
        expect(self.page.locator(".page[aria-busy=false]")).to_be_visible()

    def open(self, page: str, **query: str) -> None:
        self.page.goto(f"{self.url}/#/{page}?{urlencode(query)}")

    def press(self, button: str, within: Any = None) -> None:
        (within or self.page).get_by_role("button", name=button, exact=True).click()

    def confirm(self, verb: str) -> None:
        self.press(verb, self.dialog)
        expect(self.dialog).to_have_count(0)

    def follow(self, link: str) -> None:
        self.page.get_by_role("link", name=link, exact=True).click()

    def card(self, title: str) -> Any:
        return self.main.locator("section").filter(has=self.page.get_by_role("heading", name=title, exact=True)).first

    def row(self, text: str) -> Any:
        return self.page.get_by_role("row").filter(has_text=text)

    def look(self, name: str) -> None:
        """Checks the page as it is, on a phone and on a desktop. With CONSOLE_SCREENSHOTS, it saves pictures there."""
        for device, size in ("phone", PHONE), ("desktop", DESKTOP):
            self.page.set_viewport_size(size)
            assert self.page.evaluate(FLAWS) == [], f"{name}, on a {device}"
            for scheme in ("dark", "light") if SCREENSHOTS else ():
                self.page.emulate_media(color_scheme=scheme)
                height = self.page.evaluate("document.documentElement.scrollHeight")
                self.page.set_viewport_size(size | {"height": min(height, 2400)})
                self.page.screenshot(path=Path(SCREENSHOTS or "") / f"{name}-{device}-{scheme}.png")
                self.page.set_viewport_size(size)
