"""The argument and the options by which commands are given code."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from pyvm.api.opening import CONSTRUCTOR_SKIPPED, check_undeployed, scenario_to_run
from pyvm.assembly.text import shown
from pyvm.cli import note
from pyvm.cli.inputs.node import NODE_OPTIONS, NodeInput, how_to_load, show_chain_notes
from pyvm.cli.names import outlined_functions
from pyvm.errors import InputError, about
from pyvm.evm.forks import DEFAULT_FORK
from pyvm.evm.words import Address
from pyvm.pastes import Reading, read_address
from pyvm.pastes.chain_targets import is_prestate
from pyvm.pastes.code import IMMUTABLES_UNSET
from pyvm.pastes.files import read_code_text, read_text
from pyvm.scenario import open_draft, scenario_from, to_json
from pyvm.scenario.model import GAS, Scenario

Command = Callable[..., Any]

_CODE_OPTIONS = (
    click.argument("file", metavar="[FILE | FOLDER | - | LINK]", required=False),
    click.option(
        *("-b", "--bytecode", "-c", "--code", "code"),
        metavar="TEXT",
        help="The code itself: hex, mnemonics or any other pasted form.",
    ),
    click.option("--fork", metavar="NAME", help=f"The rules to use.  [default: {DEFAULT_FORK}]"),
    click.option("--chain", metavar="NAME", help="A chain's rules and id, such as base or 8453."),
    click.option("--contract", metavar="NAME", help="Which one, where a file holds several."),
    click.option(
        *("--library", "libraries"),
        metavar="NAME=ADDRESS",
        multiple=True,
        help="Link a library's placeholder. May be repeated.",
    ),
    click.option("--abi", metavar="FILE", help="An ABI for the code: JSON, lines or an interface."),
    click.option("--fetch", is_flag=True, help="Agree to read the file that a short link names."),
)
_CALL_OPTIONS = (
    click.option("--calldata", metavar="HEX", help="The input of the call."),
    click.option(
        *("--sig", "signature"),
        metavar="SIGNATURE",
        help="The function to call, such as 'transfer(address,uint256)', or just its name.",
    ),
    click.option("--args", metavar="VALUE...", multiple=True, help="The function's arguments."),
    click.option(
        "--constructor-args", metavar="VALUE...", multiple=True, help="The constructor's arguments."
    ),
    click.option(
        "--debug-build",
        is_flag=True,
        help="Show variables, from the same Solidity compiled without the optimiser.",
    ),
    click.option(
        "--test", metavar="NAME", help="A project's Solidity test, with --args if fuzzed."
    ),
    click.option("--fork-url", metavar="URL", help="With --test: begin on a fork of this node."),
    click.option("--ffi", is_flag=True, help="With --test: let it run commands on this machine."),
    click.option("--value", metavar="N", help="Wei to send, or an amount such as '1.5 ether'."),
    click.option("--gas", metavar="N", help=f"Gas for the code.  [default: {GAS:,}]"),
)


@dataclass(frozen=True)
class CodeInput:
    text: str
    fork: str | None
    contract: str | None
    libraries: dict[str, Address]
    abi: str | None = None
    project: Path | None = None
    chain_id: int | None = None

    def scenario(self, *, quiet: bool = False, **call: Any) -> Scenario:
        """Read the text. `call` has the options of a command that runs it."""
        text = self.text
        if is_prestate(text):
            from pyvm.node.pasted import read_pasted

            text = json.dumps(to_json(read_pasted(text)))
        elif advice := how_to_load(text):
            if any(mark in text for mark in "/#"):
                raise InputError(f"this link holds no code; {advice}")
            if not quiet:
                note(f"This is run as code; {advice}.")
        read: Callable[..., Scenario] = partial(scenario_from, may_deploy=False)
        if call:
            read = scenario_to_run if quiet else _scenario_with_notes
        scenario = read(
            text,
            fork=self.fork,
            contract=self.contract,
            libraries=self.libraries,
            abi=self.abi,
            find_functions=outlined_functions,
            **call,
        )
        block = replace(scenario.block, chain_id=self.chain_id or scenario.block.chain_id)
        return replace(scenario, block=block)


def show_notes(reading: Reading) -> None:
    for sentence in reading.notes:
        note(sentence)


def _scenario_with_notes(text: str, **options: Any) -> Scenario:
    def on_reading(reading: Reading) -> None:
        # A run that reads an unset immutable stops there.
        show_notes(replace(reading, notes=tuple(n for n in reading.notes if n != IMMUTABLES_UNSET)))

    advice = "To deploy it first, give --sig, and any --constructor-args."
    return scenario_to_run(
        text, on_reading, lambda: note(f"{CONSTRUCTOR_SKIPPED} {advice}"), **options
    )


def code_input(command: Command) -> Command:
    """Pass `given: CodeInput` to the command."""

    @wraps(command)
    def with_code(
        file: str | None,
        code: str | None,
        fork: str | None,
        chain: str | None,
        contract: str | None,
        libraries: tuple[str, ...],
        abi: str | None,
        fetch: bool,
        **options: Any,
    ) -> Any:
        if options.get("test") is not None and file is None and code is None:
            file = "."
        from_node = options.get("tx") is not None or options.get("address") is not None
        project = _project_at(file, options) if code is None else None
        if from_node and not project and (file is not None or code is not None):
            raise InputError("give either code, or --tx or --address; quote what has spaces in it")
        text = "" if from_node or project else _text(file, code, fetch)
        given = CodeInput(text, fork, contract, dict(map(_library, libraries)), project=project)
        given = _on_chain(given, chain, from_node) if chain is not None else given
        given = replace(given, abi=read_text(None if abi == "-" else Path(abi))) if abi else given
        return command(given=given, **options)

    return _with_options(with_code, _CODE_OPTIONS)


def _on_chain(given: CodeInput, chain: str, from_node: bool) -> CodeInput:
    """Takes a chain's id, and its newest fork unless one is named or a node's block tells."""
    from pyvm.rules.registry import fork_of, network_named

    with about("--chain"):
        network = network_named(chain)
    with about("--fork"):
        fork = None if from_node and not given.fork else fork_of(network, given.fork).name
    return replace(given, fork=fork, chain_id=network.id)


def scenario_input(command: Command) -> Command:
    """Pass `scenario: Scenario` to the command."""

    @wraps(command)
    def with_scenario(given: CodeInput, **options: Any) -> Any:
        call = {
            name: options.pop(name) for name in ("calldata", "signature", "args", "value", "gas")
        }
        node = NodeInput(*(options.pop(field.name) for field in fields(NodeInput)))

        constructor_args = options.pop("constructor_args")
        recompiled = partial(_recompiled, debug_build=options.pop("debug_build"))
        test, fork_url, ffi = (options.pop(name) for name in ("test", "fork_url", "ffi"))
        if test is not None:
            from pyvm.cli.inputs.tests import Driver, scenario_of_test

            others = [*call.values(), constructor_args, node.tx, node.address, node.block]
            if any(
                one
                for one in (*others, given.fork, given.abi, given.libraries)
                if one is not call["args"]
            ):
                raise InputError(
                    "a test sets up its own call; give only --contract and --args", path="--test"
                )
            if not (given.project and given.project.is_dir()):
                raise InputError("give the project's folder too", path="--test")
            driver = Driver(given.project, fork_url or node.rpc_url, ffi, cache=not node.no_cache)
            scenario = scenario_of_test(driver, test, given.contract, call["args"])
            return command(scenario=recompiled(scenario), **options)
        if fork_url or ffi:
            raise InputError("this goes with --test", path="--ffi" if ffi else "--fork-url")
        if constructor_args and (node.tx or node.address):
            raise InputError(
                "this goes with a contract that is deployed", path="--constructor-args"
            )

        def build(text: str | None) -> Scenario:
            quiet = options.get("trace", False)  # a trace has standard error to itself
            read = replace(given, text=text or given.text)
            if given.project:
                from pyvm.cli.inputs.projects import project_scenario

                tell = (lambda _: None) if quiet else note
                choice = given.contract, given.libraries, constructor_args
                built = project_scenario(given.project, text, *choice, call, tell)
                read = replace(read, text=json.dumps(to_json(built)), contract=None, libraries={})
            for_artifact = () if given.project else constructor_args
            scenario = read.scenario(quiet=quiet, constructor_args=for_artifact, **call)
            if given.project and not text and (code := scenario.program.code):
                own = next(one for one in scenario.artifacts if one.runtime == code)
                check_undeployed(scenario, own.creation)
            if not quiet:
                show_chain_notes(scenario)
            return scenario

        return command(scenario=recompiled(node.scenario(build, given.chain_id)), **options)

    return code_input(_with_options(with_scenario, _CALL_OPTIONS + NODE_OPTIONS))


def _recompiled(scenario: Scenario, debug_build: bool) -> Scenario:
    """Make the debug build, or get the symbols that expressions and a link's reader need."""
    context = click.get_current_context()
    watches, breakpoints = context.params["watches"], context.params["breakpoints"]
    needs_symbols = context.command.name == "link" or watches or breakpoints
    if not (debug_build or (needs_symbols and any(one.origin for one in scenario.artifacts))):
        return scenario
    from pyvm.api.recompiling import with_local_debug_build, with_local_symbols
    from pyvm.cli.inputs.stops import read_watches
    from pyvm.debug.breakpoints.text import may_name_variables
    from pyvm.debug.debug_build import at_same_place

    read_watches(watches, scenario)  # a slip in one need not wait for the compiler
    if not any(one.origin or one.symbols for one in scenario.artifacts):
        raise InputError("this needs a Solidity build with its sources", path="--debug-build")
    if debug_build:
        debugged = with_local_debug_build(scenario)
        return at_same_place(scenario, debugged) if context.command.name == "link" else debugged
    names_variables = watches or any(map(may_name_variables, breakpoints))
    return with_local_symbols(scenario, note if names_variables else lambda _: None)


def _project_at(file: str | None, options: dict[str, Any]) -> Path | None:
    """Give the project that `file` names, if the command is one that runs code."""
    if file is None or "constructor_args" not in options or not os.path.exists(file):
        return None
    from pyvm.contracts.builds.reading import is_build_info

    return Path(file) if os.path.isdir(file) or is_build_info(Path(file)) else None


def _with_options(command: Command, options: tuple[Callable[[Command], Command], ...]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _library(option: str) -> tuple[str, Address]:
    name, _, address = option.rpartition("=" if "=" in option else ":")  # Foundry uses a colon
    if not name:
        raise InputError(f"write NAME=ADDRESS, not {shown(option)}", path="--library")
    try:
        return name.strip(), read_address(address)
    except InputError as error:
        raise InputError(error.cause, path="--library") from None


def _text(file: str | None, code: str | None, may_fetch: bool) -> str:
    if code is not None:
        if file is not None:
            raise InputError(
                f"there is both code and a file, {shown(file)}; quote code that has spaces in it"
            )
        return code
    if file is None and sys.stdin.isatty():
        raise InputError("there is no code; give a file, a link, or the code itself with -b")
    if file is None or file == "-":
        return read_code_text(None)
    if os.path.exists(file):
        return read_code_text(Path(file))
    if re.search("[#&]from=", file):
        from pyvm.cli.served_files import fetched

        return fetched(file, may_fetch)
    if advice := how_to_load(file):
        raise InputError(f"there is no such file; {advice}")
    if open_draft(file) is None:
        raise InputError(f"there is no file {shown(file, 200)}; to give the code itself, use -b")
    return file
