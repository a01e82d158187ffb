// Runs one of geth's recorded transactions on @ethereumjs/vm, with no trie and no step listener.
import { createBlock } from "@ethereumjs/block";
import { Common, Mainnet } from "@ethereumjs/common";
import { SimpleStateManager } from "@ethereumjs/statemanager";
import { createTxFromRLP } from "@ethereumjs/tx";
import {
  Account,
  bytesToHex,
  createAddressFromString,
  ecrecover,
  hexToBytes,
} from "@ethereumjs/util";
import { createVM, runTx } from "@ethereumjs/vm";

// pyvm is handed the signers, so here each is recovered once, in the pass that is not counted.
const signers = new Map();
function recoverOnce(hash, ...signature) {
  const key = bytesToHex(hash);
  if (!signers.has(key)) signers.set(key, ecrecover(hash, ...signature));
  return signers.get(key);
}

class FlatState extends SimpleStateManager {
  /** A receipt from before Byzantium asks for it. */
  async getStateRoot() {
    return new Uint8Array(32);
  }
}

async function stateOf(accounts, common) {
  const state = new FlatState({ common });
  for (const [text, { nonce, balance, code, storage }] of Object.entries(accounts)) {
    const address = createAddressFromString(text);
    await state.putAccount(address, new Account(BigInt(nonce ?? 0), BigInt(balance ?? 0)));
    if (code) await state.putCode(address, hexToBytes(code));
    for (const [slot, value] of Object.entries(storage ?? {})) {
      await state.putStorage(
        address,
        hexToBytes(slot),
        hexToBytes(value.replace(/^0x(00)*/, "0x")),
      );
    }
  }
  return state;
}

globalThis.transactOnEthereumjs = async ({ context, genesis, input }) => {
  const common = new Common({ chain: Mainnet, customCrypto: { ecrecover: recoverOnce } });
  const { miner, ...numbers } = context;
  const header = Object.fromEntries(Object.entries(numbers).map(([k, v]) => [k, BigInt(v)]));
  common.setHardforkBy({ blockNumber: header.number, timestamp: header.timestamp });
  const block = createBlock(
    { header: { ...header, coinbase: miner } },
    { common, skipConsensusFormatValidation: true },
  );
  const tx = createTxFromRLP(hexToBytes(input), { common });
  tx.getSenderAddress();
  const vm = await createVM({ common, stateManager: await stateOf(genesis.alloc, common) });
  const began = performance.now();
  const { execResult, totalGasSpent } = await runTx(vm, { tx, block });
  const seconds = (performance.now() - began) / 1000;
  // In Frontier, a creation that cannot pay for its code stands. ethereumjs still names an error.
  const error = execResult.exceptionError?.error;
  const stands = error === "code store out of gas" && common.hardfork() === "chainstart";
  return [seconds, !error || stands, Number(totalGasSpent)];
};
