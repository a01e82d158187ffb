/** All that needs the ABI library. It is downloaded when a run first has a use for it. */

export { CallForm } from "./CallForm";
export { Contracts } from "./Contracts";
export { decodersFor, describe, resultOf } from "./decoding";
export { encoded, firstCall, formOf } from "./forms";
export { recipientOf } from "./parties";
export { followNames } from "./renaming";
