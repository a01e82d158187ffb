"""The first screen, which panels show, and what the page says while it works."""

import pytest
from playwright.sync_api import expect

from e2e.playground import PHONE, Playground

BOXES = """() => [...document.querySelectorAll("section")].map((panel) =>
    [panel.ariaLabel, JSON.stringify(panel.getBoundingClientRect())])"""
ENDLESS = "loop:\nJUMPDEST\nPUSH loop JUMP"


@pytest.fixture(scope="module")
def ui(module_context, site_url):
    return Playground.open(module_context(), site_url)


def test_the_first_screen_leads_to_the_editor_and_undo_leads_back(ui):
    expect(ui.region("Welcome")).to_contain_text("EVM")
    ui.press("Bytecode")
    expect(ui.code).to_be_focused()
    expect(ui.region("Welcome")).to_have_count(0)
    ui.page.keyboard.press("Control+z")
    expect(ui.code).to_contain_text("Add up 3 + 2 + 1")


def test_only_panels_with_something_to_show_appear_and_none_moves(ui):
    ui.load("6003600201")
    for name in ("Memory", "Storage", "Calls", "Logs"):
        expect(ui.region(name)).to_have_count(0)
    ui.load("PUSH 1 PUSH 0 MSTORE PUSH 32 PUSH 0 LOG0")
    expect(ui.region("Logs")).to_be_visible()
    before = ui.page.evaluate(BOXES)
    assert "Memory" in dict(before)
    assert "Storage" not in dict(before)
    for step in range(1, 7):
        ui.press("Step")
        ui.wait(step=step)
        assert ui.page.evaluate(BOXES) == before


def test_one_undo_covers_code_input_and_set_up(ui):
    ui.load("CALLVALUE", title="Mine")
    ui.field("Value").fill("7")
    ui.field("Fork").select_option("paris")
    ui.example("A proxy")
    ui.code.fill("6001")
    expect(ui.page.get_by_role("status")).to_contain_text("calls and accounts")
    ui.press("Undo")
    expect(ui.field("Calldata")).not_to_have_value("")
    ui.page.keyboard.press("Control+z")
    expect(ui.field("Fork")).to_have_value("paris")
    ui.page.keyboard.press("Control+z")
    expect(ui.field("Fork")).to_have_value("osaka")
    ui.run()
    ui.expect_stack(7)


def test_a_long_run_says_that_the_panels_are_stale_and_heeds_a_new_breakpoint(ui):
    ui.load(ENDLESS, calls=[{"gas": str(10**15)}])
    ui.press("Run")
    stale = ui.page.get_by_text("The panels still show step 0")
    expect(stale).to_be_visible()
    ui.press("Breakpoint at 0001")
    ui.wait("paused")
    ui.expect_arrow(1)
    expect(stale).to_have_count(0)


def test_a_notice_ends_with_the_next_move(ui):
    ui.load("6001600201")
    ui.page.get_by_role("button", name="Go to:").click()
    ui.field("Program counter").fill("ff")
    ui.field("Program counter").press("Enter")
    status = ui.page.get_by_role("status")
    expect(status).not_to_be_empty()
    ui.press("Step")
    expect(status).to_be_empty(timeout=3000)


def test_keys_work_wherever_the_focus_is(ui):
    keyboard = ui.page.keyboard
    ui.load(ENDLESS)
    ui.press("Play")
    ui.wait("running")
    keyboard.press(" ")
    ui.wait("paused")

    ui.load("6001600201")
    ui.field("Speed").focus()
    keyboard.press("ArrowRight")
    ui.wait(step=1)
    expect(ui.field("Speed")).to_have_value("2")
    # Caps Lock gives a capital without Shift.
    ui.body.dispatch_event("keydown", {"key": "R", "modifierCapsLock": True})
    ui.wait("done")

    ui.rows("Stack").get_by_role("button", name="Where did this come from?").press("Enter")
    ui.wait(step=2)
    expect(ui.region("Stack").locator(":focus")).to_have_count(1)


def test_share_copies_in_the_click_itself_and_keeps_the_embed_s_options(ui):
    ui.load("6001600201")
    written_at_once = """() => {
      let count = 0;
      navigator.clipboard.write = async () => void count++;
      document.querySelector('button[aria-label="Share"]').click();
      return count;
    }"""
    assert ui.page.evaluate(written_at_once) == 1
    ui.dialog.get_by_label("Autoplay").check()
    ui.press("Picture")
    ui.press("Embed")
    expect(ui.dialog.get_by_label("Autoplay")).to_be_checked()
    assert "autoplay=1" in ui.field("Snippet").input_value()
    ui.press("Close")


def test_the_gallery_s_solidity_does_what_it_says(ui):
    for title, outcome in [
        ("A token", "TooLittle(balance: 40, wanted: 60)"),
        ("Overflow", "overflow"),
        ("Packed storage", "Success"),
        ("A bank robbery", "3e18"),
    ]:
        ui.example(title)
        ui.run()
        expect(ui.region("Result")).to_contain_text(outcome)


def test_on_a_small_phone_the_arrow_stack_and_result_are_in_view_together(new_context, site_url):
    size = {"viewport": {"width": 375, "height": 667}}
    phone = Playground.open(new_context(**PHONE | size), site_url)
    expect(phone.page.get_by_role("heading", level=1)).to_contain_text("EVM")
    phone.button("Step").tap()
    phone.wait(step=1)
    for part in (phone.arrow, phone.region("Stack"), phone.region("Explanation")):
        expect(part).to_be_in_viewport(ratio=0.9)
    result, controls = phone.region("Result"), phone.page.get_by_role("slider", name="Timeline")
    box = result.bounding_box()
    assert box["y"] + box["height"] <= controls.bounding_box()["y"]
    expect(phone.region("Explanation").get_by_text("Last")).to_be_visible()
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 375
