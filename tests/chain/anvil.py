"""Anvil on loopback, and transactions of every type signed for it without pyvm's help."""

import json
import re
import subprocess
import urllib.request
from contextlib import contextmanager
from hashlib import sha256

import eth_abi
import rlp
from coincurve import PrivateKey
from eth_hash.auto import keccak

from tests.chain.node_server import RpcError
from tests.tools import foundry

CHAIN_ID = 31337
GWEI = 10**9
# A blob of zeros commits to the point at infinity, and so do its proofs.
_INFINITY = b"\xc0" + bytes(47)
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def calldata(signature, *arguments):
    types = list(filter(None, signature[:-1].partition("(")[2].split(",")))
    return keccak(signature.encode())[:4] + eth_abi.encode(types, arguments)


def _bytes(text):
    return bytes.fromhex(text[2:]) if text else b""


class Signer:
    def __init__(self, name):
        self._key = PrivateKey(keccak(name.encode()))
        self.address = "0x" + keccak(self._key.public_key.format(False)[1:])[12:].hex()
        self.nonce = 0

    def signature(self, message):
        signed = self._key.sign_recoverable(keccak(message), hasher=None)
        return [signed[64], int.from_bytes(signed[:32]), int.from_bytes(signed[32:64])]

    def authorization(self, address):
        fields = [CHAIN_ID, _bytes(address), self.nonce]
        return fields + self.signature(b"\x05" + rlp.encode(fields))

    def sign(self, to, data=b"", *, kind=2, gas=5_000_000, value=0, access=(), authorizations=()):
        call, nonce = [gas, _bytes(to), value, data], self.nonce
        self.nonce += 1
        if kind == 0:
            fields = [nonce, 5 * GWEI, *call]
            parity, r, s = self.signature(rlp.encode([*fields, CHAIN_ID, 0, 0]))
            return rlp.encode([*fields, parity + 35 + 2 * CHAIN_ID, r, s])
        listed = [[_bytes(at), [slot.to_bytes(32) for slot in slots]] for at, slots in access]
        fees = [5 * GWEI] if kind == 1 else [GWEI, 5 * GWEI]
        blob_hash = b"\x01" + sha256(_INFINITY).digest()[1:]
        extra = {3: [GWEI, [blob_hash]], 4: [list(authorizations)]}.get(kind, [])
        fields = [CHAIN_ID, nonce, *fees, *call, listed, *extra]
        signed = fields + self.signature(bytes([kind]) + rlp.encode(fields))
        if kind == 3:
            signed = [signed, [bytes(1 << 17)], [_INFINITY], [_INFINITY]]
        return bytes([kind]) + rlp.encode(signed)


class Anvil:
    def __init__(self, url):
        self.url = url
        self.raw = {}  # the signed bytes, by hash

    def answer(self, method, params):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        post = urllib.request.Request(self.url, body.encode(), {"Content-Type": "application/json"})
        # The first blob makes anvil load its KZG set-up, which is slow on a busy machine.
        with _DIRECT.open(post, timeout=180) as response:
            reply = json.load(response)
        if "error" in reply:
            raise RpcError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def ask(self, method, *params):
        return self.answer(method, params)

    def signer(self, name):
        signer = Signer(name)
        self.ask("anvil_setBalance", signer.address, hex(10**22))
        return signer

    def send(self, raw):
        hash_ = self.ask("eth_sendRawTransaction", "0x" + raw.hex())
        self.raw[hash_] = raw
        return hash_

    def mine(self):
        self.ask("evm_mine")

    def receipt(self, hash_):
        return self.ask("eth_getTransactionReceipt", hash_)

    def deploy(self, signer, code):
        hash_ = self.send(signer.sign(None, code))
        self.mine()
        return self.receipt(hash_)["contractAddress"]


@contextmanager
def running_anvil(*options):
    """Blocks are made only by `mine`, with their transactions in the order they were sent."""
    command = [foundry("anvil"), "--host", "127.0.0.1", "--port", "0", "--no-mining"]
    command += ["--order", "fifo", "--color", "never", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                m[1] for line in process.stdout if (m := re.match(r"Listening on (\S+)", line))
            )
            anvil = Anvil(f"http://{address}")
            anvil.ask("anvil_setLoggingEnabled", False)  # or the pipe would fill
            yield anvil
        finally:
            process.kill()
