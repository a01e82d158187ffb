"""Variables on optimised builds that kept no syntax trees, by way of the same compiler."""

import json
import os
import re
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace

import pytest

import pyvm as library
from pyvm.contracts.solc.installed import find_solc
from pyvm.scenario import scenario_from, to_json
from pyvm.view.session import Session
from tests.chain.anvil import calldata, running_anvil
from tests.local_session import LocalSession
from tests.projects.builds import (
    SOLC,
    VERSION,
    WEB_MODULES,
    compiled,
    forge_build,
    forge_project,
    write,
)
from tests.reading.support import pyvm
from tests.sharing.support import trace_of
from tests.solidity import MODES
from tests.source.builds import Build, old_solc
from tests.source.test_debugging import Page

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SOURCE = """
library Fees { function on(uint amount) external pure returns (uint) { return amount / 10; } }
contract Sink { event Got(); receive() external payable { emit Got(); } }
contract Pool {
    uint immutable unread = 1;
    uint immutable cap;
    address public immutable maker = msg.sender;
    mapping(address => uint) held;
    constructor(uint most) {
        uint twice = most * 2;
        require(twice < 1000, "too roomy");
        cap = twice;
    }
    function unused() internal view returns (uint) { return unread; }
    function add(uint amount) external {
        uint net = amount - Fees.on(amount);
        for (uint i = 0; i < 3; i++) {
            held[msg.sender] += net;
        }
        check(held[msg.sender]);
    }
    function check(uint total) internal view {
        uint over = total > cap ? total - cap : 0;
        require(over == 0, "over");
    }
}
contract Maker {
    bytes32 public seen;
    function make(uint most, uint amount) external payable {
        Pool pool = new Pool{salt: "s"}(most);
        seen = address(pool).codehash;
        payable(new Sink()).transfer(msg.value);
        pool.add(amount);
    }
    function spend() external { for (uint i; i < 9; i++) {} seen = bytes32(gasleft()); }
}
"""
TEST = """import "../src/Pool.sol";
interface Vm { function prank(address) external; }
contract PoolTest {
    Maker maker;
    function setUp() external { maker = new Maker(); }
    function test_over() external {
        Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).prank(address(7));
        Pool pool = new Pool(5);
        require(pool.maker() == address(7));
        uint amount = uint160(pool.maker()) + 13;
        maker.make(20, amount);
    }
}"""
AT_THE_REVERT = {"total": 54, "over": 14, "cap": 40}
MAKE = ("--contract", "Maker", "--sig", "make", "--args", "20", "20", "--value", "1")


def line_of(words):
    return 1 + SOURCE.partition(words)[0].count("\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = forge_project(tmp_path_factory.mktemp("debug") / "pool", "optimizer = true")
    write(folder, {"src/Pool.sol": SOURCE, "test/Pool.t.sol": TEST})
    forge_build(folder)
    return folder


@pytest.fixture
def own_solc(monkeypatch):
    monkeypatch.setenv("PYVM_SOLC", str(SOLC))


def build_info(source, mode):
    given, output = compiled({"Pool.sol": source}, **MODES[mode])
    return {"input": given, "output": output}


def failed(call, *arguments, **details):
    with pytest.raises(library.Reverted) as reverted:
        call(*arguments, **details)
    return reverted.value.result


def stopped(result, where, **options):
    debugger = result.debug(**options)
    debugger.break_on(where)
    debugger.run()
    return debugger


@pytest.mark.parametrize("mode", ["optimised", "via-ir-optimised"])
def test_locals_show_at_a_revert_behind_a_factory_and_a_library(own_solc, mode):
    maker = library.Chain().deploy(build_info(SOURCE, mode), contract="Maker")
    result = failed(maker.make, 20, 20, value=1)
    debugger = stopped(result, "revert", debug_build=True)
    assert debugger.variables().items() >= AT_THE_REVERT.items()
    assert debugger.variables()["held"] == {maker.address: 54}
    assert debugger.variables(1).items() >= {"amount": 20, "net": 18}.items()
    assert debugger.line.number == line_of('"over"')
    debugger.breakpoints.clear()
    assert (debugger.run().output, debugger.result.gas_used) == (result.output, result.gas_used)

    debugger.seek(0)
    assert all(step.gas >= 0 for step in iter(debugger.step, None))

    in_constructor = stopped(failed(maker.make, 600, 0), "revert", debug_build=True)
    assert in_constructor.variables().items() >= {"most": 600, "twice": 1200}.items()


def test_a_plain_forge_build_has_its_state_and_immutables_unasked(project):
    result = failed(library.Chain().deploy(project, contract="Maker").make, 20, 20)
    with pytest.warns(UserWarning, match="debug_build=True"):
        variables = stopped(result, "revert").variables()
    assert (variables["cap"], list(variables["held"].values())) == (40, [54])
    assert "over" not in variables


def test_an_upgradeable_contract_has_its_state_behind_a_proxy_in_either_build(own_solc):
    source = """contract Counter {
        /// @custom:storage-location erc7201:example.main
        struct Main { uint count; }
        function add(uint by) external {
            Main storage $;
            assembly {$.slot := 0x183a6125c38840424c4a85fa12bab2ab606c4b6d0e7cc73c0c06ba5300eab500 }
            $.count += by;
            require($.count < 5); } }
    contract Proxy { address immutable to = address(new Counter());
        fallback() external { (bool ok,) = to.delegatecall(msg.data); require(ok); } }"""
    chain, build = library.Chain(), build_info(source, "optimised")
    counter = chain.at(chain.deploy(build, contract="Proxy"), "add(uint256)")
    counter.add(3)
    for debug_build in (False, True):
        debugger = stopped(failed(counter.add, 4), "Pool.sol:7", debug_build=debug_build)
        with warnings.catch_warnings(action="ignore"):
            assert debugger.variables()["Main"] == {"count": 3}
            assert "Main" not in debugger.variables(1)
    assert debugger.variables()["$"] == {"count": 3}


@pytest.mark.exhaustive
@pytest.mark.parametrize("version", ["0.4", "0.5", "0.6", "0.7"])
def test_older_compilers_make_a_debug_build(version, monkeypatch):
    source = """contract Old { uint total; function add(uint by) public {
        uint twice = by * 2; total += twice;
        require(twice < 5, "big"); } }"""
    monkeypatch.setenv("PYVM_SOLC", str(old_solc(version) / "soljson.js"))
    built = Build({"Old.sol": source}, "optimised", old_solc(version))
    for file in built.output["sources"].values():
        del file["ast"]
    build = {"input": built.input, "output": built.output, "solcVersion": built.version}
    debugger = stopped(failed(library.Chain().deploy(build).add, 4), "revert", debug_build=True)
    assert debugger.variables() == {"by": 4, "twice": 8, "total": 8}


def test_it_says_where_the_two_builds_part(project):
    result = library.Chain().deploy(project, contract="Maker").spend()
    with pytest.warns(UserWarning, match="parts from the real run: it writes to storage too, but"):
        result.debug(debug_build=True)


def test_what_will_not_compile_keeps_its_real_code_and_the_rest_does_not(own_solc):
    names = [f"v{number}" for number in range(20)]
    source = f"""contract Deep {{ function f(uint x) external pure returns (uint) {{
        {"".join(f"uint {name} = x + 1;" for name in names)} return {" + ".join(names)}; }} }}
    contract Top {{ function g(Deep deep) external view {{
        uint sum = deep.f(1); require(sum < 2); }} }}"""
    chain, build = library.Chain(), build_info(source, "via-ir-optimised")
    deep, top = (chain.deploy(build, contract=name) for name in ("Deep", "Top"))
    with pytest.warns(UserWarning, match="No debug build of Deep: stack too deep"):
        debugger = stopped(failed(top.g, deep), "revert", debug_build=True)
    assert debugger.variables()["sum"] == 40


def test_the_command_line_reports_the_real_run_and_the_debug_build_s_variables(project):
    before = sorted(project.rglob("*"))
    real, debugged = (pyvm("run", project, *MAKE, *more).stdout for more in ([], ["--debug-build"]))
    assert re.findall("Gas .*", debugged) == re.findall("Gas .*", real) != []
    assert "same calls, logs, writes and result" in debugged
    line = line_of('"over"')
    assert f"at Pool.check (src/Pool.sol:{line})\n    total = 54\n    over = 14\n" in debugged
    assert sorted(project.rglob("*")) == before


def test_a_debug_build_that_was_never_made_is_not_said_to_do_the_same(project, monkeypatch):
    monkeypatch.setenv("PYVM_SOLC", "no-such-solc")
    report = json.loads(pyvm("run", project, *MAKE, "--debug-build", "--json").stdout)
    assert report["debug_build"]["same"] is None
    assert "runs the real code" in report["debug_build"]["message"]


@pytest.mark.parametrize("is_made", [True, False])
def test_gas_is_called_the_debug_build_s_only_where_one_runs(project, monkeypatch, is_made):
    if not is_made:
        monkeypatch.setenv("PYVM_SOLC", "no-such-solc")
    session = LocalSession()
    session.load(to_json(scenario_from(pyvm("link", project, *MAKE, "--debug-build").stdout)))
    assert session.move("end", {}).get("isDebugBuild", False) == is_made


def test_a_debug_build_settles_a_line_that_is_in_doubt(tmp_path, own_solc):
    source = """contract Sum { uint total; function add(uint a) external {
        total = a + 1 - a;
        total = uint8(a) - 255 - 1;
        total = total - 1;
    } }"""
    write(tmp_path, {"build.json": json.dumps(build_info(source, "via-ir-optimised"))})
    call = "run", tmp_path / "build.json", "--sig", "add", "--args", "255"
    real, debugged = pyvm(*call), pyvm(*call, "--debug-build")
    assert re.search(r"or perhaps .*", real.stdout)
    assert "--debug-build settles" in real.stderr
    assert "--debug-build settles" not in debugged.stderr
    assert "at Sum.add (Pool.sol:3)\n    a = 255" in debugged.stdout


def test_a_watch_gets_the_symbols_that_the_build_left_out(project):
    assert "    cap = 40\n" in pyvm("run", project, *MAKE, "--watch", "cap").stdout


def innermost(*arguments):
    report = json.loads(pyvm("run", *arguments, "--json").stdout)["debug_build"]
    assert (report["same"], report["notes"]) == (True, [])
    return report["functions"][0]["variables"], report["functions"][-1]["variables"]


def test_a_test_and_its_link_need_no_compiler_once_made(project, monkeypatch):
    options = (project, "--test", "test_over", "--debug-build")
    first, last = innermost(*options)
    assert (first["over"], last["amount"]) == ("14", "20")
    link = pyvm("link", *options).stdout
    monkeypatch.setenv("PYVM_SOLC", "no-such-solc")
    assert innermost(link)[0] == first


def test_each_call_of_a_test_costs_what_it_really_does(project):
    link = pyvm("link", project, "--test", "test_over", "--debug-build").stdout
    debugged = scenario_from(link)

    def costs(scenario):
        return [(row["name"], row["gas"]) for row in trace_of(scenario) if row["kind"] == "call"]

    assert ("prank", "0") in costs(debugged) == costs(replace(debugged, debug_build=False))


def test_the_listing_shows_none_of_the_gas_that_a_debug_build_s_calls_are_lent(project):
    session = LocalSession()
    session.load(to_json(scenario_from(pyvm("link", project, *MAKE, "--debug-build").stdout)))
    while session.request("profile")["more"]:
        pass
    rows = session.move("end", {"program": {"start": 0, "count": 1000}})["program"]["rows"]
    assert any(row["runs"] for row in rows if row["name"] == "CALL")
    assert {(row["gas"], row["heat"]) for row in rows} == {("0", 0)}


def test_a_replay_s_debug_build_runs_on_the_transaction_s_own_gas(project):
    chain = library.Chain()
    maker = chain.deploy(project, contract="Maker")
    with running_anvil() as anvil:
        signer = anvil.signer("alice")
        anvil.ask("anvil_setCode", maker.address, "0x" + chain.code(maker).hex())
        fees = maker.make(20, 1).debug()._prepared.world
        for address, account in fees.items():
            if account.code.startswith(b"\x73"):
                anvil.ask("anvil_setCode", f"0x{address:040x}", "0x" + account.code.hex())
        anvil.mine()
        hash_ = anvil.send(signer.sign(maker.address, calldata("make(uint256,uint256)", 20, 20)))
        anvil.mine()
        options = (project, "--tx", hash_, "--rpc-url", anvil.url, "--no-cache", "--debug-build")
        assert innermost(*options)[0]["over"] == "14"
        link = pyvm("link", *options).stdout
    assert library.run(link).matches_receipt


def ask(session, op, **arguments):
    reply = json.loads(session.handle(json.dumps({"op": op, **arguments})))
    assert "ok" in reply, reply
    return reply["ok"]


def test_gas_used_so_far_does_not_count_the_gas_that_debug_code_is_lent(project):
    link = pyvm("link", project, *MAKE, "--gas", "900000", "--debug-build").stdout
    page = Page(scenario_from(link))
    used = [int(page.move(to="position", position=step)["gasUsed"]) for step in range(4)]
    assert used == [0, 3, 6, 18]  # PUSH1, PUSH1, and an MSTORE that makes three words of memory
    page.ask("breakpoints", breakpoints=[{"file": 0, "line": line_of("uint twice")}])
    assert 32_000 < int(page.move(to="continue")["gasUsed"]) < 40_000  # CREATE2 costs 32,000


def test_switching_keeps_the_place_in_the_source(project):
    debugged = to_json(scenario_from(pyvm("link", project, *MAKE, "--debug-build").stdout))
    drafts, session = [debugged | {"debugBuild": False}, debugged], Session()

    def switch(to):
        step = ask(session, "placeInBuild", draft=drafts[to])["step"]
        while step is None:
            step = ask(session, "placeInBuild", draft=None)["step"]
        ask(session, "load", draft=drafts[to])
        return move({"to": "position", "position": step})

    def move(where):
        progress = ask(session, "move", move=where, windows={})
        while progress["moving"]:
            progress = ask(session, "resume", windows={})
        return progress["view"]["solidity"]

    ask(session, "load", draft=drafts[0])
    line = line_of("held[msg.sender] +=")
    ask(session, "breakpoints", breakpoints=[{"file": 0, "line": line}])
    _, real = (move({"to": "continue"}) for _ in range(2))
    shown = switch(1)
    assert shown["functions"][0]["source"]["line"] == line
    assert {row["name"]: row["value"] for row in shown["variables"]}["i"] == "1"
    while (check := ask(session, "checkBuild")["check"]) is None:
        pass
    assert check["isSame"]
    while (profile := ask(session, "profile"))["more"]:
        pass
    assert profile["gasByLine"] == []
    assert switch(0) == real


def test_the_compiler_is_one_that_foundry_or_hardhat_has_downloaded(project, tmp_path, monkeypatch):
    folder = shutil.copytree(project, tmp_path / "pool")
    write(folder, {"foundry.toml": ""})
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def run_alone():
        """In a process of its own, which no other project has told of a compiler."""
        command = [sys.executable, "-m", "pyvm.cli", "run", folder, *MAKE, "--debug-build"]
        return subprocess.run(command, capture_output=True, text=True)

    assert f"solc {VERSION} was not found" in run_alone().stderr

    wasm = tmp_path / f"hardhat-nodejs/compilers-v2/wasm/soljson-v{VERSION}+commit.0.js"
    wasm.parent.mkdir(parents=True)
    os.symlink(WEB_MODULES / "solc/soljson.js", wasm)
    assert "over = 14" in run_alone().stdout
    write(tmp_path, {f".svm/{VERSION}/solc-{VERSION}": ""})
    assert find_solc(f"{VERSION}+commit.0", False) == f"{tmp_path}/.svm/{VERSION}/solc-{VERSION}"
