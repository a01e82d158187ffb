"""The coming fork, in the page."""

from playwright.sync_api import expect

from e2e.playground import Playground

SOURCE = "PUSH 4 PUSH 3 PUSH 2 PUSH 1\nEXCHANGE 1 3\nSSTORE"


def test_picking_amsterdam_brings_its_opcodes_and_state_gas(new_context, site_url):
    ui = Playground.open(new_context(), site_url)
    ui.load(SOURCE)
    ui.run()
    expect(ui.region("Result")).to_contain_text("EXCHANGE arrives in Amsterdam")

    ui.field("Fork").select_option(label="Amsterdam (draft)")
    expect(ui.region("Program")).to_contain_text("EXCHANGE 1 3")
    ui.seek(5)
    ui.expect_stack(1, 4, 3, 2)
    ui.run()
    expect(ui.region("Result")).to_contain_text("97,920 of the gas used is state gas")
    ui.press("Set-up")
    expect(ui.dialog).to_contain_text("may still change")
