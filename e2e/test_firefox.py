"""The main paths in Firefox, through Marionette: Playwright drives only its own builds of it."""

import socket
import subprocess

import pytest

from e2e.blog import ADDITION, iframe, recorded_fragment
from e2e.harness import installed_firefox

pytestmark = pytest.mark.firefox


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        """Waits for it."""
        return self.driver.find_element("css selector", selector)

    def visit(self, url):
        self.driver.switch_to_frame()
        self.driver.navigate("about:blank")
        self.driver.navigate(url)

    def press(self, name):
        self.find(f'button[aria-label="{name}"]').click()

    def stack_at(self, step, state="paused"):
        self.find(f'body[data-step="{step}"][data-state="{state}"]')
        words = self.driver.find_elements("css selector", '[aria-label="Stack"] .word')
        return [word.get_property("textContent") for word in words]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [installed_firefox(), "--headless", "--marionette", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            driver = Marionette(host="127.0.0.1", port=port)
            driver.start_session()
            driver.timeout.implicit = 60
            driver.set_window_rect(width=1440, height=900)
            yield Firefox(driver)
            driver.delete_session()
        finally:
            process.terminate()


def test_steps_through_a_link_and_keeps_the_step_on_reload(firefox, site_url):
    firefox.visit(f"{site_url}#code={ADDITION}&step=1")
    assert firefox.stack_at(1) == ["0x3"]
    firefox.press("Run")
    assert firefox.stack_at(3, "done") == ["0x5"]
    firefox.press("Back")
    assert firefox.stack_at(2) == ["0x2", "0x3"]
    firefox.driver.execute_async_script(
        "setInterval(() => location.hash.endsWith('step=2') && arguments[0](), 50)"
    )
    firefox.driver.refresh()
    assert firefox.stack_at(2) == ["0x2", "0x3"]


def test_hashes_through_javascript(firefox, site_url):
    firefox.visit(f"{site_url}#code=5f5f20&step=end")
    empty = "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
    assert firefox.stack_at(3, "done") == [empty]


def test_a_snippet_from_share_steps_in_a_post(firefox, site_url, blog):
    firefox.visit(f"{site_url}#code={ADDITION}&step=1")
    firefox.stack_at(1)
    firefox.press("Share")
    firefox.find(".share-preview iframe")
    firefox.visit(blog.publish(firefox.find('[aria-label="Snippet"]').get_property("value")))
    firefox.driver.switch_to_frame(firefox.find("iframe"))
    firefox.press("Step")
    assert firefox.stack_at(2) == ["0x2", "0x3"]


def test_a_sandboxed_embed_goes_live_when_edited(firefox, site_url, blog, worker):
    url = f"{site_url}embed.html#{recorded_fragment(worker.request, ADDITION)}&edit=1"
    firefox.visit(blog.publish(iframe(url, 'sandbox="allow-scripts"')))
    firefox.driver.switch_to_frame(firefox.find("iframe"))
    firefox.press("Step")
    assert firefox.stack_at(1) == ["0x3"]
    firefox.find("textarea").send_keys("600702")
    firefox.press("Run")
    assert firefox.stack_at(5, "done") == ["0x23"]


def test_the_element_runs_its_code(firefox, site_url, blog):
    script = f'<script src="{site_url}evm-playground.js"></script>'
    firefox.visit(blog.publish(f'{script}<evm-playground code="{ADDITION}" step=end>'))
    frame = firefox.find("evm-playground").shadow_root.find_element("css selector", "iframe")
    firefox.driver.switch_to_frame(frame)
    assert firefox.stack_at(3, "done") == ["0x5"]
