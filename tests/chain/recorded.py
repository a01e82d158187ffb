"""Geth's recordings of eight mainnet transactions, each served as a node with `eth_` methods only.

The signed bytes are read here by py-evm, so that the node does not depend on the code under test.
"""

import json

from eth.vm.forks.prague.transactions import PragueTransactionBuilder
from eth_hash.auto import keccak

from tests.chain.node_server import RpcError, no_such_method
from tests.shared_data import shared

ZERO = "0x" + "00" * 32
BLOCK_HASH = "0x" + "b1" * 32


def recordings():
    return sorted(shared("chain/transactions").glob("*/*.json"))


def number(value):
    return value if isinstance(value, int) else int(value, 0)


def _shown(raw):
    tx = PragueTransactionBuilder.decode(raw)
    shown = {
        "hash": "0x" + keccak(raw).hex(),
        "type": hex(tx.type_id or 0),
        "from": "0x" + tx.sender.hex(),
        "to": "0x" + tx.to.hex() if tx.to else None,
        "input": "0x" + tx.data.hex(),
        **{name: hex(getattr(tx, name)) for name in ("nonce", "gas", "value", "r", "s")},
    }
    if not tx.type_id:
        return shown | {"gasPrice": hex(tx.gas_price), "v": hex(tx.v)}
    assert not tx.access_list
    shown |= {
        "chainId": hex(tx.chain_id),
        "maxFeePerGas": hex(tx.max_fee_per_gas),
        "maxPriorityFeePerGas": hex(tx.max_priority_fee_per_gas),
        "accessList": [],
        "v": hex(tx.y_parity),
        "yParity": hex(tx.y_parity),
    }
    if tx.type_id == 4:
        shown["authorizationList"] = [
            {"chainId": hex(each.chain_id), "address": "0x" + each.address.hex()}
            | {"nonce": hex(each.nonce), "yParity": hex(each.y_parity)}
            | {"r": hex(each.r), "s": hex(each.s)}
            for each in tx.authorization_list
        ]
    return shown


def _logs(call):
    """In order. A log's position is the number of calls that its frame had made before it."""
    logs, children = [], call.get("calls", [])
    for position in range(len(children) + 1):
        logs += [log for log in call.get("logs", []) if number(log["position"]) == position]
        logs += _logs(children[position]) if position < len(children) else []
    return logs


class Recording:
    def __init__(self, path):
        document = json.loads(path.read_text())
        self.kind, self.result = path.parent.name, document["result"]
        self.accounts = {int(key, 16): each for key, each in document["genesis"]["alloc"].items()}
        self.header = self._header(document["context"], document["genesis"])
        place = {"blockHash": BLOCK_HASH, "blockNumber": self.header["number"]}
        self.tx = _shown(bytes.fromhex(document["input"][2:])) | place | {"transactionIndex": "0x0"}
        self.hash = self.tx["hash"]
        # Only a call tree records the gas and the logs.
        tree = self.result if self.kind == "call-trees" else {"gasUsed": "0x0"}
        self.receipt = place | {"gasUsed": tree["gasUsed"], "logs": _logs(tree), "root": ZERO}

    @staticmethod
    def _header(context, parent):
        header = {name: hex(number(value)) for name, value in context.items()}
        header |= {"miner": context["miner"], "hash": BLOCK_HASH, "parentHash": parent["hash"]}
        roots = ("sha3Uncles", "stateRoot", "transactionsRoot", "receiptsRoot", "mixHash")
        header |= dict.fromkeys(roots, ZERO) | {"nonce": "0x" + "00" * 8, "extraData": "0x"}
        header |= {"logsBloom": "0x" + "00" * 256, "gasUsed": "0x0", "uncles": []}
        later = ("withdrawalsRoot", "excessBlobGas", "blobGasUsed", "parentBeaconBlockRoot")
        return header | {name: parent[name] for name in (*later, "requestsHash") if name in parent}

    def answer(self, method, params):
        height = number(self.header["number"])
        if method in ("eth_chainId", "eth_blockNumber", "eth_gasPrice"):
            return hex(height if method == "eth_blockNumber" else 1)
        if method in ("eth_getTransactionByHash", "eth_getTransactionReceipt"):
            found = self.tx if method == "eth_getTransactionByHash" else self.receipt
            return found if params[0] == self.hash else None
        if method == "eth_getBlockByNumber":
            if params[0] not in ("latest", hex(height)):
                older = {"number": params[0], "hash": self.header["parentHash"], "transactions": []}
                return self.header | older
            return self.header | {"transactions": [self.tx if params[1] else self.hash]}
        fields = {"eth_getBalance": "balance", "eth_getTransactionCount": "nonce"}
        if method not in (*fields, "eth_getCode", "eth_getStorageAt"):
            raise no_such_method(method)
        block = params[-1]["blockHash"] if isinstance(params[-1], dict) else params[-1]
        if block not in (hex(height - 1), self.header["parentHash"]):
            raise RpcError(-32000, f"historical state {ZERO[2:]} is not available")
        account = self.accounts.get(int(params[0], 16), {})
        if method == "eth_getStorageAt":
            return account.get("storage", {}).get(f"0x{int(params[1], 16):064x}", ZERO)
        if method == "eth_getCode":
            return account.get("code", "0x")
        return hex(number(account.get(fields[method], 0)))
