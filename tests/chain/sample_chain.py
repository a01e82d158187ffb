"""A chain on anvil with one of each kind of transaction, all late in one block."""

import json
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import eth_abi

from tests.chain.anvil import calldata, running_anvil
from tests.chain.node_server import standard_only
from tests.solidity import run_solc

UNISWAP = Path(__file__).parents[2] / "web/node_modules/@uniswap/v2-core/build"
ETHER = 10**18
BEACON_ROOTS = "0x000f3df6d732807ef1319fb7b8bb8522d0beac02"
# From EIP-4788. Anvil starts without it.
BEACON_ROOTS_CODE = (
    "0x3373fffffffffffffffffffffffffffffffffffffffe14604d57602036146024575f5ffd5b5f35801560495762001fff"
    "810690815414603c575f5ffd5b62001fff01545f5260205ff35b5f5ffd5b62001fff42064281555f359062001fff015500"
)
SUCCEEDING = (
    "swap",
    "creation",
    "payment",
    "history",
    "beacon root",
    *(f"type {n}" for n in range(5)),
)
FAILING = ("revert", "out of gas")


def _uniswap(name, types, *arguments):
    code = json.loads((UNISWAP / f"{name}.json").read_text())["bytecode"]
    return bytes.fromhex(code) + eth_abi.encode(types, arguments)


def _probe_code():
    settings = {
        "outputSelection": {"*": {"Probe": ["evm.bytecode.object"]}},
        "evmVersion": "prague",
    }
    (output,) = run_solc([((Path(__file__).parent / "Probe.sol").read_text(), settings)])
    return bytes.fromhex(output["contracts"]["main.sol"]["Probe"]["evm"]["bytecode"]["object"])


def _mine_with_beacon_root(anvil):
    """Anvil makes EIP-2935's system call but not EIP-4788's, so that write is made for it.

    It would then show in the parent block's state too, where the node given back hides it.
    """
    parent = anvil.ask("eth_getBlockByNumber", "latest", False)
    time = int(parent["timestamp"], 16) + 12
    anvil.ask("evm_setNextBlockTimestamp", time)
    anvil.ask("anvil_setStorageAt", BEACON_ROOTS, hex(time % 8191), f"0x{time:064x}")
    anvil.mine()

    def answer(method, params):
        is_hidden = method == "eth_getStorageAt" and params[::2] == [BEACON_ROOTS, parent["number"]]
        return "0x" + "00" * 32 if is_hidden else anvil.answer(method, params)

    return answer


@contextmanager
def sample_chain():
    with running_anvil("--hardfork", "prague") as anvil:
        anvil.ask("anvil_setCode", BEACON_ROOTS, BEACON_ROOTS_CODE)
        alice, bob, carol = map(anvil.signer, ("alice", "bob", "carol"))

        def send(signer, to, *call, **options):
            return anvil.send(signer.sign(to, calldata(*call), **{"gas": 500_000} | options))

        code = _probe_code()
        probe = anvil.deploy(alice, code)
        supply = _uniswap("ERC20", ["uint256"], 10**6 * ETHER)
        tokens = sorted(anvil.deploy(alice, supply) for _ in range(2))
        factory = anvil.deploy(alice, _uniswap("UniswapV2Factory", ["address"], alice.address))
        created = send(alice, factory, "createPair(address,address)", *tokens, gas=5_000_000)
        anvil.mine()
        pair = "0x" + anvil.receipt(created)["logs"][0]["data"][26:66]
        for token in tokens:
            send(alice, token, "transfer(address,uint256)", pair, 1000 * ETHER)
        send(alice, pair, "mint(address)", alice.address)
        anvil.mine()

        # Bob's swap needs the tokens, the approval and the price that the first four leave.
        send(alice, tokens[0], "transfer(address,uint256)", bob.address, 50 * ETHER)
        for signer in (alice, bob):
            send(signer, tokens[0], "approve(address,uint256)", probe, 100 * ETHER)
        send(alice, probe, "swap(address,uint256)", pair, 100 * ETHER)
        access = [(probe, [0, 5]), (pair, [8])]  # two of these slots are never read
        delegation = [carol.authorization(probe)]
        hashes = {
            "swap": send(bob, probe, "swap(address,uint256)", pair, 10 * ETHER),
            "creation": anvil.send(bob.sign(None, code)),
            "payment": send(bob, probe, "pay(address)", "0x" + "5a" * 20, value=3 * ETHER // 2),
            "revert": send(bob, probe, "fail()"),
            "out of gas": send(bob, probe, "burn()", gas=60_000),
            "type 0": send(bob, probe, "bump()", kind=0),
            "type 1": send(bob, probe, "bump()", kind=1, access=access),
            "type 2": send(bob, probe, "bump()", value=5),
            "type 3": send(bob, probe, "blobs()", kind=3),
            "type 4": send(bob, carol.address, "bump()", kind=4, authorizations=delegation),
            "history": send(bob, probe, "history()"),
            "beacon root": send(bob, probe, "beaconRoot()"),
        }
        answer = _mine_with_beacon_root(anvil)
        number = int(anvil.ask("eth_blockNumber"), 16)
        anvil.mine()
        names = {"alice": alice.address, "bob": bob.address, "carol": carol.address}
        names |= {"answer": answer, "answer_standard": standard_only(answer)}
        yield SimpleNamespace(
            anvil=anvil,
            hashes=hashes,
            number=number,
            probe=probe,
            pair=pair,
            tokens=tokens,
            **names,
        )
