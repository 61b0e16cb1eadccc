"""A workspace's review pages on a real server, for an HTTP client and for Chromium."""

import shutil
import ssl
import threading
from contextlib import closing, contextmanager

import httpx2
import pytest

from govharvest.review.access.people import Person
from govharvest.review.app import create_app
from govharvest.review.desk import Desk
from govharvest.review.serving import listen, server_of
from govharvest.workspace.folder import open_workspace
from tests.support.children import quick_children

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = ["--disable-background-networking", "--disable-quic", "--disable-component-update", "--disable-sync"]
_NO_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading the authorities would slow every new client


class Client(httpx2.Client):
    """It sends forms as a browser on one of the pages does."""

    def __init__(self, url):
        super().__init__(
            base_url=url, headers={"Origin": url}, follow_redirects=True, trust_env=False, timeout=60, verify=_NO_TRUST
        )
        self.url = url

    def submit(self, path, data=None, **options):
        """The page that a form ends on, once any work in the background is done."""
        reply = self.post(path, data=data, **options)
        while reply.status_code == 202:
            reply = self.get(reply.url)
        return reply


@contextmanager
def served(root, name="Ada"):
    with application(root, Person(name, "admin")) as app, running(app) as client:
        yield client


@contextmanager
def application(root, admitted, exposure=None):
    with quick_children(), open_workspace(root) as workspace, closing(Desk(workspace)) as desk:
        yield create_app(desk, admitted, exposure)


@contextmanager
def running(app):
    """On loopback, whatever it is exposed as."""
    with listen("127.0.0.1", 0) as listener, Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
        server = server_of(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def browsing():
    """A page of a new Chromium. A script's error, or a breach of the content policy, fails the test.

    Playwright keeps an event loop running on its thread, so it is not left open for other tests.
    """
    from playwright.sync_api import sync_playwright

    if not CHROMIUM:
        pytest.skip("needs Chromium")
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE).new_page(
            viewport={"width": 1440, "height": 900}
        )
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said))
        yield page
        assert not [str(each) for each in faults if "/copies/" not in str(getattr(each, "location", ""))]


def serious_violations(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]
