/** The documents that a visitor starts from. */

import type { Draft, Language } from "../engine/scenario";

const source = `// Add up 3 + 2 + 1, store it, return it.
// Press Step, or paste your own code.
  PUSH 0      // sum
  PUSH 3      // n
loop:
  JUMPDEST
  SWAP1 DUP2 ADD SWAP1  // sum += n
  PUSH 1 SWAP1 SUB      // n -= 1
  DUP1 PUSH loop JUMPI  // until n is 0
  POP
  DUP1 PUSH 0 SSTORE    // slot 0 = sum
  PUSH 0 MSTORE
  PUSH 32 PUSH 0 RETURN
`;

/** What a first visit shows, before Python has loaded. */
export const WELCOME: Draft = { program: { source } };

const SOLIDITY = `// Edit freely: it is compiled and deployed as you type.
pragma solidity ^0.8.0;

contract Counter {
    uint256 public count;

    event Added(address indexed by, uint256 count);

    function add(uint256 amount) external returns (uint256) {
        count += amount;
        emit Added(msg.sender, count);
        return count;
    }
}
`;

const YUL = `// Edit freely: it is compiled and deployed as you type.
object "Counter" {
    code {
        datacopy(0, dataoffset("runtime"), datasize("runtime"))
        return(0, datasize("runtime"))
    }
    object "runtime" {
        code {
            let count := add(sload(0), 1)
            sstore(0, count)
            mstore(0, count)
            return(0, 32)
        }
    }
}
`;

export const STARTERS: Record<Language, Draft> = {
  evm: WELCOME,
  solidity: {
    program: { language: "solidity", source: SOLIDITY },
    calls: [
      { kind: "deploy", form: { contract: "Counter", args: [] } },
      { form: { contract: "Counter", signature: "add(uint256)", args: ["5"] } },
    ],
    moment: { call: 1 },
  },
  yul: { program: { language: "yul", source: YUL } },
};

/** Whether this is still the first visit's sample, edited or not. */
export const isWelcome = ({ program }: Draft) =>
  !!program?.source?.startsWith(source.slice(0, source.indexOf("\n")));
