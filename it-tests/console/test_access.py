"""Who gets in, and that neither users' text nor other pages can act in the console."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from playwright.sync_api import expect

from running_node import RunningNode
from tab import Tab

MARKUP = "<img src=x onerror=document.title='ran'>"


def test_only_the_keys_or_the_token_open_it(tab: Tab, node: RunningNode) -> None:
    page = tab.page
    page.goto(f"{node.url}/#/users")
    page.get_by_label("Access key").fill(node.server.access_key)
    tab.look("login-empty")
    page.get_by_label("Secret key").fill("not the secret")
    tab.press("Log in")
    expect(page.get_by_role("alert")).to_contain_text("not the keys")
    tab.look("login-failing")

    tab.press("Use the admin token")
    page.get_by_label("Token").fill(node.token)
    tab.press("Log in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Users")
    assert page.evaluate("document.cookie") == ""
    assert node.token not in page.evaluate("JSON.stringify(localStorage)")

    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Secret key")).to_be_visible()
    assert page.context.cookies() == []


def test_an_ended_session_leads_to_the_login_and_back(tab: Tab, node: RunningNode) -> None:
    tab.log_in(node)
    tab.page.context.clear_cookies()
    tab.follow("Buckets")
    expect(tab.page.get_by_role("alert")).to_contain_text("session has ended")
    tab.log_in(node, "buckets")
    expect(tab.row("backups")).to_be_visible()


def test_names_and_metadata_stay_text(tab: Tab, node: RunningNode) -> None:
    key = f"{MARKUP}/a&b=c#d %41+\u202egpj.exe" + "long" * 40
    node.s3.create_bucket(Bucket="markup")
    tags = "note=plain"
    node.s3.put_object(Bucket="markup", Key=key, Body="x", Metadata={"note": MARKUP}, ContentType=MARKUP, Tagging=tags)

    tab.log_in(node, "bucket", bucket="markup")
    tab.follow(f"{MARKUP}/")
    entry = tab.page.locator("a.item", has_text="a&b=c#d %41+\\u202egpj.exe")
    expect(entry).to_be_visible()
    tab.look("bucket-odd-names")
    entry.click()

    expect(tab.card("Metadata and tags").get_by_text(MARKUP)).to_have_count(2)
    tab.look("object-odd-names")
    expect(tab.main.locator("img")).to_have_count(0)
    assert tab.page.title().startswith("a&b=c#d")


def test_a_stored_page_is_saved_and_never_shown(tab: Tab, node: RunningNode) -> None:
    body = b"<script>localStorage.ran = 'yes'</script>"
    node.s3.create_bucket(Bucket="pages")
    node.s3.put_object(Bucket="pages", Key="page.html", Body=body, ContentType="text/html", ContentDisposition="inline")
    tab.log_in(node, "object", bucket="pages", key="page.html")
    address = tab.page.get_by_role("link", name="Download", exact=True).get_attribute("href")

    with tab.page.expect_download() as download:
        tab.page.evaluate("address => { location.href = address }", address)

    assert download.value.path().read_bytes() == body
    assert tab.page.evaluate("localStorage.ran") is None


def test_a_page_on_another_port_changes_nothing(tab: Tab, node: RunningNode) -> None:
    """To a browser, another port is the same site, so the cookie goes along."""

    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<form method=post action="{node.url}/v1/bucket?bucket=forged"><button>Go'.encode())

        def log_message(self, *arguments: Any) -> None:
            pass

    tab.log_in(node)
    with HTTPServer(("127.0.0.1", 0), OtherSite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        other = tab.page.context.new_page()
        other.goto(f"http://127.0.0.1:{site.server_port}/")
        with other.expect_response(lambda response: "forged" in response.url) as reply:
            other.get_by_role("button").click()
        assert "onefold-session" in reply.value.request.all_headers()["cookie"]
        assert reply.value.status == 401
        other.close()
        site.shutdown()
    assert "forged" not in [bucket["Name"] for bucket in node.s3.list_buckets()["Buckets"]]


def test_it_works_from_the_keyboard(tab: Tab, node: RunningNode) -> None:
    page = tab.page
    keys = page.keyboard

    def reach(text: str) -> None:
        for _ in range(20):
            keys.press("Tab")
            if page.evaluate("document.activeElement.textContent") == text:
                assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
                return
        raise AssertionError(f"Tab does not lead to {text}")

    page.goto(node.url)
    expect(page.get_by_label("Access key")).to_be_focused()
    keys.type(node.server.access_key)
    keys.press("Tab")
    keys.type(node.server.secret_key + "\n")
    expect(tab.card("Is my data safe?")).to_be_visible()
    reach("Buckets")
    keys.press("Enter")
    expect(tab.row("backups")).to_be_visible()
    reach("New bucket")
    keys.press("Enter")
    keys.press("Escape")
    expect(page.get_by_role("button", name="New bucket")).to_be_focused()
    keys.press("Enter")
    keys.type("typed\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("typed")


def test_the_theme_follows_the_system_until_one_is_chosen(tab: Tab, node: RunningNode) -> None:
    def is_dark() -> bool:
        return int(tab.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")) < 128

    tab.log_in(node)
    assert not is_dark()
    tab.page.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.press("Light or dark")
    tab.page.reload()
    expect(tab.main).to_be_visible()
    assert not is_dark()
