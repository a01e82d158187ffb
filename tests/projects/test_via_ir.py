"""Lines in a project that is built as many are: optimised, via IR, and with no syntax trees."""

import pytest

import pyvm as library
from pyvm.scenario import scenario_from
from tests.projects.builds import SOLC, forge_build, forge_project, write
from tests.reading.support import pyvm
from tests.sharing.support import trace_of

SOURCE = """
library Errors {
    string constant CLOSED = "closed";
    string constant ZERO = "zero";
}
string constant NOBODY = "nobody";
library Utils {
    function isZero(uint x) internal pure returns (bool z) { assembly { z := iszero(x) } }
}
contract Market {
    uint public total;
    function supply(uint market, uint assets, address owner) external {
        require(market != 0, Errors.CLOSED);
        require(!Utils.isZero(assets), Errors.ZERO);
        require(owner != address(0), NOBODY);
        add(assets);
    }
    function add(uint assets) internal {
        total += assets;
    }
}
contract Proxy {
    fallback() external payable {
        forward();
    }
    function forward() internal {
        delegate(msg.sender);
    }
    function delegate(address to) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            if iszero(delegatecall(gas(), to, 0, calldatasize(), 0, 0)) { revert(0, 0) }
            return(0, 0)
        }
    }
}
"""
TEST = """import "../src/Market.sol";
contract MarketTest {
    Market market = new Market();
    function setUp() external { market.supply(1, 1, address(1)); }
    function test_zero() external { market.supply(1, 0, address(1)); }
}"""


def line_of(words):
    return 1 + SOURCE.partition(words)[0].count("\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    settings = "optimizer = true\nvia_ir = true"
    folder = forge_project(tmp_path_factory.mktemp("ir") / "market", settings)
    write(folder, {"src/Market.sol": SOURCE, "test/Market.t.sol": TEST})
    forge_build(folder)
    return folder


@pytest.fixture(autouse=True)
def own_solc(monkeypatch):
    monkeypatch.setenv("PYVM_SOLC", str(SOLC))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((0, 1, 1), "Errors.CLOSED"), ((1, 0, 1), "Errors.ZERO"), ((1, 1, 0), "NOBODY)")],
)
def test_a_message_that_is_a_constant_tells_its_line(project, arguments, words):
    with pytest.raises(library.Reverted) as reverted:
        library.Chain().deploy(project, contract="Market").supply(*arguments)
    (frame,) = reverted.value.result.stack_trace
    assert frame.place == f"src/Market.sol:{line_of(words)}"


def test_an_inlined_function_is_listed_at_the_line_that_calls_it(project):
    link = pyvm("link", project, "--contract", "Proxy", "--calldata", "0x01").stdout
    rows = [row for row in trace_of(scenario_from(link)) if row["kind"] == "function"]
    assert [(row["name"], row["place"]["line"]) for row in rows] == [
        ("forward", line_of("forward();")),
        ("delegate", line_of("delegate(msg.sender)")),
    ]


def test_without_trees_each_line_is_a_guess_even_in_code_with_no_helper(project):
    tree = pyvm("run", project, "--contract", "Proxy", "--calldata", "0x01").stdout
    places = [line for line in tree.splitlines() if "src/Market.sol:" in line]
    assert places
    assert all(line.endswith("?") for line in places)


def test_a_test_says_that_its_line_is_in_doubt_and_which_call_a_stop_is_in(project):
    ran = pyvm("run", project, "--test", "test_zero", "--break", "write")
    assert "Call 2: setUp()\nStep " in ran.stdout
    assert "Call 3" not in ran.stdout
    ran = pyvm("run", project, "--test", "test_zero")
    assert ran.stdout.endswith(", a guess\n")
    assert "--debug-build settles" in ran.stderr


def test_a_link_to_a_test_s_debug_build_opens_at_its_failure(project):
    link = pyvm("link", project, "--test", "test_zero", "--debug-build").stdout
    debugger = library.Debugger(link)
    debugger.seek(scenario_from(link).moment.step)
    assert (debugger.line.number, debugger.variables()["market"]) == (line_of("Errors.ZERO"), 1)
    assert debugger.step().name == "REVERT"
