import type { ReferenceEntry } from "../engine/protocol";
import { offset } from "../panels/format";

export const numberOf = (entry: ReferenceEntry) => `0x${offset(entry.number, 2)}`;

/** "a, b → sum". */
export const signatureOf = ({ inputs, outputs }: ReferenceEntry) =>
  `${inputs.join(", ") || "nothing"} → ${outputs.join(", ") || "nothing"}`;
