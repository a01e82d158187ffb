// Sends each case's transactions to Hardhat's network, and prints the stack trace of the last.
const { version, input, output, cases } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const { provider } = require("hardhat").network;
const { StackTraceEntryType } = require("hardhat/internal/hardhat-network/stack-traces/solidity-stack-trace");

async function traceOf(transactions) {
  const snapshot = await provider.send("evm_snapshot");
  try {
    for (const transaction of transactions) await provider.send("eth_sendTransaction", [transaction]);
    return null;
  } catch (error) {
    const entries = (error.stackTrace ?? []).map(({ type, sourceReference: at }) => ({
      type: Object.getOwnPropertyNames(StackTraceEntryType).find((name) => StackTraceEntryType[name] === type),
      contract: at?.contract ?? null,
      function: at?.function ?? null,
      file: at?.sourceName ?? null,
      line: at?.line ?? null,
    }));
    return { message: error.message, entries };
  } finally {
    await provider.send("evm_revert", [snapshot]);
  }
}

(async () => {
  const { from } = cases[0][0];
  await provider.send("hardhat_impersonateAccount", [from]);
  await provider.send("hardhat_setBalance", [from, `0x${(10n ** 24n).toString(16)}`]);
  await provider.send("hardhat_addCompilationResult", [version, input, output]);
  const traces = [];
  for (const transactions of cases) traces.push(await traceOf(transactions));
  console.log(JSON.stringify(traces));
})();
