// A module loader that lets each of ethereumjs's departures from the EIPs be switched off.
// docs/conformance.md explains them. With none switched, the peer runs as it was published.

const on = (name) => `globalThis.corrections.has(${JSON.stringify(name)})`;
const MERGE = "this._runState.stateGasSpilled += results.execResult.stateGasSpilled ?? BIGINT_0;";
const STORAGE = "equalsBytes(toAccount.storageRoot, KECCAK256_RLP)";

const EDITS = {
  "vm/dist/esm/runTx.js": [
    ["Boolean(vm.evm.eip7928CallPostTargetOog)", `$& && !${on("reservoir kept")}`],
  ],
  "evm/dist/esm/opcodes/EIP7928.js": [
    [
      "maxCallGas(currentGasLimit, runState.interpreter.getGasLeft() - gas",
      `$& - (${on("charge before passing on")} &&
        newAccountStateGas > runState.interpreter._evm.stateGasReservoir
        ? newAccountStateGas - runState.interpreter._evm.stateGasReservoir : 0n)`,
    ],
    [
      "const newAccountStateGas = await createNewAccountStateGasIfCharged(",
      `const { depth, contract } = runState.env;
      const refused = depth >= 1024 || contract.nonce >= 2n ** 64n - 1n ||
        contract.balance < runState.stack.peek(1)[0];
      const newAccountStateGas = refused && ${on("refused creation is free")}
        ? 0n : await createNewAccountStateGasIfCharged(`,
    ],
  ],
  "evm/dist/esm/interpreter.js": [
    [
      MERGE,
      `$& if (${on("spill repaid")}) {
        const { stateGasReservoir: reservoir } = this._evm, spill = this._runState.stateGasSpilled;
        const repaid = reservoir < spill ? reservoir : spill;
        this._evm.stateGasReservoir -= repaid;
        this._runState.stateGasSpilled -= repaid;
        this._runState.gasLeft += repaid;
      }`,
    ],
    [STORAGE, `($& || ${on("storage does not collide")})`],
  ],
  "evm/dist/esm/evm.js": [[STORAGE, `($& || ${on("storage does not collide")})`]],
};

export async function load(url, context, next) {
  const loaded = await next(url, context);
  const [, edits] = Object.entries(EDITS).find(([file]) => url.endsWith(`/${file}`)) ?? [];
  if (!edits) return loaded;
  let source = String(loaded.source);
  for (const [old, replacement] of edits) {
    if (!source.includes(old)) throw new Error(`${url} no longer has ${old}`);
    source = source.replaceAll(old, replacement);
  }
  return { ...loaded, source };
}
