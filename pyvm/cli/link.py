"""`pyvm link`."""

import json
from dataclasses import replace

import click

from pyvm import limits
from pyvm.cli.inputs import scenario_input
from pyvm.cli.names import name_table
from pyvm.errors import InputError
from pyvm.formats.scenario import to_fragment, to_json
from pyvm.formats.scenario.links import SERVED_AT, site_folder
from pyvm.formats.scenario.model import Scenario
from pyvm.formats.scenario.scalars import read_step
from pyvm.learn.lessons import with_lesson_prepared

# What the playground gives its own snippets: with two panels, and with the default four.
_SOURCE_HEIGHT, _BYTECODE_HEIGHT = 380, 540
_NOTE_HEIGHT, _EXERCISE_HEIGHT = 170, 270


@click.command()
@scenario_input
@click.option("--base", metavar="URL", default=SERVED_AT, show_default=True, help="The site.")
@click.option("--step", metavar="N", help="The step to open at, or `end`.")
@click.option("--embed", is_flag=True, help="Print an iframe snippet instead.")
@click.option("--json", "as_file", is_flag=True, help="Print a scenario file instead.")
def link(scenario: Scenario, base: str, step: str | None, embed: bool, as_file: bool) -> None:
    """Print a permalink to the playground."""
    scenario = with_lesson_prepared(scenario)
    if step is not None:
        try:
            scenario = replace(scenario, moment=replace(scenario.moment, step=read_step(step)))
        except InputError as error:
            raise InputError(error.cause, path="--step") from None
    if as_file:
        click.echo(json.dumps(to_json(scenario), indent=2))
    elif embed:
        click.echo(_snippet(scenario, site_folder(base, "--base")))
    else:
        address = f"{site_folder(base, '--base')}#{to_fragment(scenario)}"
        click.echo(address)
        if len(address) > limits.CHAT_CHARACTERS:
            warning = f"Chat tools may cut a link of {len(address):,} characters."
            click.echo(f"Note: {warning} With --json, this prints a file instead.", err=True)


def _snippet(scenario: Scenario, folder: str) -> str:
    from pyvm.view.recording import record

    recording, _ = record(scenario, name_table())
    has_source = bool(scenario.artifacts and scenario.sources)
    panels = "&panels=source,variables" * has_source
    source = f"{folder}embed.html#{to_fragment(scenario)}{panels}&rec={recording}"
    height = _SOURCE_HEIGHT if has_source else _BYTECODE_HEIGHT
    height += _NOTE_HEIGHT * bool(scenario.notes) + _EXERCISE_HEIGHT * bool(scenario.exercise)
    # Braces and quotes mean something to MDX, Liquid and Hugo as well as to HTML.
    title = "".join(
        c if c.isascii() and (c.isalnum() or c in " .,-") else f"&#{ord(c)};"
        for c in scenario.title or "EVM playground"
        if c.isprintable()
    )
    return (
        f'<iframe src="{source.replace("&", "&amp;")}" title="{title}" '
        f'width="100%" height="{height}" frameborder="0" loading="lazy" '
        'allow="clipboard-write"></iframe>'
    )
