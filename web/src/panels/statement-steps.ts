import type { Move } from "../engine/protocol";

const STRIDES = [
  ["into", "into calls", "i"],
  ["over", "over calls", "j"],
  ["out", "out to the caller", "k"],
] as const;

/** For the buttons and the keyboard. Shift, written as a capital letter, goes backwards. */
export const STATEMENT_STEPS = [false, true].flatMap((back) =>
  STRIDES.map(([stride, how, key]) => ({
    name: `${back ? "Previous" : "Next"} statement, ${how}`,
    key: back ? key.toUpperCase() : key,
    move: { to: "statement", stride, back } satisfies Move,
  })),
);
