/** The hashes that `pyvm/crypto/browser.py` calls. They read Python's bytes where they lie. */

import { ripemd160 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { PyBuffer } from "pyodide/ffi";

function overBuffer(hash: (data: Uint8Array) => Uint8Array) {
  return (data: PyBuffer): string => {
    const view = data.getBuffer("u8");
    try {
      return bytesToHex(hash(view.data as Uint8Array));
    } finally {
      view.release();
    }
  };
}

/** A function that overwrites the first `size` bytes of `scratch` with their hash. */
function keccakInPlace(scratch: PyBuffer): (size: number) => void {
  // An argument's proxy is destroyed when the call returns.
  const kept = scratch.copy() as PyBuffer;
  let view = kept.getBuffer("u8");
  let bytes = view.data as Uint8Array;
  return (size) => {
    // When WebAssembly's memory grows, every view of it becomes empty.
    if (bytes.length === 0) {
      view.release();
      view = kept.getBuffer("u8");
      bytes = view.data as Uint8Array;
    }
    bytes.set(keccak_256(bytes.subarray(0, size)));
  };
}

export const hashes = {
  keccak256: overBuffer(keccak_256),
  sha256: overBuffer(sha256),
  ripemd160: overBuffer(ripemd160),
  keccakInPlace,
};
