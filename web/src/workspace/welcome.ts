import type { Draft } from "../engine/scenario";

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
