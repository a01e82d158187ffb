// Runs a workload on @ethereumjs/evm, with no step listener.
import { Common, Mainnet } from "@ethereumjs/common";
import { createEVM } from "@ethereumjs/evm";
import { Account, bytesToHex, createAddressFromString, hexToBytes } from "@ethereumjs/util";

globalThis.runOnEthereumjs = async ({ fork, accounts, calls: [call] }) => {
  const evm = await createEVM({ common: new Common({ chain: Mainnet, hardfork: fork }) });
  for (const { address, code } of accounts) {
    await evm.stateManager.putAccount(createAddressFromString(address), new Account());
    await evm.stateManager.putCode(createAddressFromString(address), hexToBytes(code));
  }
  evm.journal.addAlwaysWarmAddress(call.to);
  const began = performance.now();
  const { execResult } = await evm.runCall({
    to: createAddressFromString(call.to),
    caller: createAddressFromString(call.caller),
    data: hexToBytes(call.data),
    gasLimit: BigInt(call.gas),
  });
  const seconds = (performance.now() - began) / 1000;
  return [seconds, bytesToHex(execResult.returnValue), Number(execResult.executionGasUsed)];
};
