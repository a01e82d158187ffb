// Prints the runtime code and the selectors of Transfers.sol.
import { readFileSync } from "node:fs";
import solc from "solc";

const input = {
  language: "Solidity",
  sources: { main: { content: readFileSync("Transfers.sol", "utf8") } },
  settings: {
    evmVersion: "london",
    optimizer: { enabled: true },
    outputSelection: { main: { "*": ["evm.deployedBytecode.object", "evm.methodIdentifiers"] } },
  },
};
const read = (path) => ({ contents: readFileSync(`node_modules/${path}`, "utf8") });
const output = JSON.parse(solc.compile(JSON.stringify(input), { import: read }));
if (!output.contracts) throw new Error(JSON.stringify(output.errors));
console.log(JSON.stringify(output.contracts.main));
