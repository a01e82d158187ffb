"""Every page that a test opens is watched: it may ask no other origin, and log no error."""

import re

import pytest
from playwright.sync_api import expect

from e2e.blog import served_blog
from e2e.harness import Worker, chromium, served_site

# Generous, since most waits include Python's start on a busy machine.
TIMEOUT_MS = 30_000
expect.set_options(timeout=TIMEOUT_MS)


class Watch:
    def __init__(self, site_url):
        self.origins = [site_url]
        self.faults = []
        self.expected = []

    def allow(self, pattern):
        """Expects, for the rest of this test, the errors that match."""
        self.expected.append(pattern)

    def attach(self, context):
        context.on("request", self.check_request)
        context.on("console", self.check_message)
        context.on("weberror", lambda event: self.faults.append(f"uncaught: {event.error}"))

    def check_request(self, request):
        if not request.url.startswith(("data:", "blob:", *self.origins)):
            self.faults.append(f"request to another origin: {request.url}")

    def check_message(self, message):
        url = message.location.get("url", "")
        # The browser asks for an icon on behalf of pages that name none.
        if message.type == "error" and not url.endswith("/favicon.ico"):
            self.faults.append(f"console: {message.text} ({url})")

    def take_faults(self):
        faults = [f for f in self.faults if not any(re.search(p, f) for p in self.expected)]
        self.faults, self.expected = [], []
        return faults


@pytest.fixture(scope="session")
def site_url():
    with served_site() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def watch(site_url):
    return Watch(site_url)


@pytest.fixture(scope="session")
def blog(watch):
    with served_blog() as served:
        watch.origins.append(served.url)
        yield served


@pytest.fixture(autouse=True)
def no_faults(watch):
    yield
    assert watch.take_faults() == []


def contexts(browser, watch):
    opened = []

    def new_context(**options):
        defaults = {"viewport": {"width": 1440, "height": 900}, "service_workers": "block"}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(TIMEOUT_MS)
        watch.attach(context)
        opened.append(context)
        return context

    yield new_context
    for context in opened:
        context.close()


@pytest.fixture
def new_context(browser, watch):
    """Makes watched browser contexts, which take Playwright's options and last for one test."""
    yield from contexts(browser, watch)


@pytest.fixture(scope="module")
def module_context(browser, watch):
    """As `new_context`, for pages that the tests of a module share."""
    yield from contexts(browser, watch)


@pytest.fixture
def page(new_context):
    return new_context().new_page()


@pytest.fixture(scope="session")
def worker(browser, watch, site_url):
    with browser.new_context() as context:
        watch.attach(context)
        yield Worker(context.new_page(), site_url)
