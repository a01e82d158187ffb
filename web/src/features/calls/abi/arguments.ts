/** From the text in an argument's field to the value that the ABI library encodes. */

import type { Hex } from "../../../engine/scenario";
import type { Parameter } from "./items";
import { quoted, readInteger } from "./numbers";

/** Addresses by name. */
export type Book = ReadonlyMap<string, Hex>;

/** A blank array of fixed length is filled in, and a hostile ABI could ask for any length. */
const MOST_BLANKS = 10_000;
const CLOSERS: Record<string, string> = { "[": "]", "(": ")" };
export const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”/;
const TOKEN = new RegExp(`${QUOTED.source}|[^]`, "g");
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED.source})$`);

/** Null unless it is an array. A dynamic one has no length. */
export function elementOf(parameter: Parameter): { element: Parameter; length?: number } | null {
  const [, type, length] = parameter.type.match(/^(.*)\[(\d*)\]$/) ?? [];
  if (!type) return null;
  return { element: { ...parameter, type }, length: length ? Number(length) : undefined };
}

/** Blank text is the type's zero. Throws an error whose message is for the user. */
export function readArgument(typed: string, parameter: Parameter, book: Book): unknown {
  const { type, components } = parameter;
  const text = typed.replace(/[\u200b\u00ad\ufeff]/g, "").trim();
  if (type === "string") return WHOLLY_QUOTED.test(text) ? unquoted(text) : typed;
  if (!text && wordsIn(parameter) > MOST_BLANKS)
    throw new Error("this is too large to leave blank");
  const array = elementOf(parameter);
  if (array || components) {
    const length = array ? array.length : components?.length;
    const items = text ? itemsIn(text, array ? "[" : "([") : Array<string>(length ?? 0).fill("");
    if (length !== undefined && items.length !== length) {
      throw new Error(`this takes ${length} items in brackets, and has ${items.length}`);
    }
    return items.map((item, index) => {
      try {
        return readArgument(item, array?.element ?? (components?.[index] as Parameter), book);
      } catch (error) {
        throw new Error(`item ${index + 1}: ${(error as Error).message}`);
      }
    });
  }
  if (type.startsWith("bytes") || type === "function") return readBytes(text, type);
  const bare = WHOLLY_QUOTED.test(text) ? unquoted(text).trim() : text;
  if (type === "address") return readAddress(bare, book);
  if (type === "bool") return readBoolean(bare);
  if (/^u?int\d{0,3}$/.test(type)) return readInteger(bare, type);
  throw new Error(`${type} cannot be encoded here; give the bytes instead`);
}

function wordsIn(parameter: Parameter): number {
  const array = elementOf(parameter);
  if (array) return Math.max(1, (array.length ?? 0) * wordsIn(array.element));
  return (parameter.components ?? []).reduce((sum, part) => sum + wordsIn(part), 1);
}

function unquoted(text: string): string {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text.slice(1, -1);
  } catch {
    throw new Error("in double quotes, a backslash starts an escape such as \\n or \\\\");
  }
}

/** Splits at the outermost commas. The brackets around the whole may be left out. */
function itemsIn(text: string, openers: string): string[] {
  const items = split(text);
  const isWrapped = items.length === 1 && openers.includes(text[0] ?? "") && /[\])]$/.test(text);
  const inner = isWrapped ? split(text.slice(1, -1)) : items;
  if (inner.at(-1) === "") inner.pop();
  if (inner.includes("")) throw new Error("an item is missing between two commas");
  // [1,000] could be one number or two.
  if (inner.some((item, index) => index > 0 && /^0\d\d$/.test(item))) {
    throw new Error("a comma separates items here; group digits as in 1_000");
  }
  return inner;
}

function split(text: string): string[] {
  const items = [""];
  const open: string[] = [];
  for (const [token] of text.matchAll(TOKEN)) {
    const closer = CLOSERS[token];
    if (closer) open.push(closer);
    else if (/^[\])]$/.test(token) && open.pop() !== token) throw new Error(`a ${token} is astray`);
    if (token === "," && open.length === 0) items.push("");
    else items[items.length - 1] += token;
  }
  if (open.length > 0) throw new Error(`a ${open.pop()} is missing`);
  return items.map((item) => item.trim());
}

function readAddress(text: string, book: Book): Hex {
  const named = book.get(text);
  if (named) return named;
  const lower = text.toLowerCase().replace(/^address\((.*)\)$/, "$1");
  if (/…|\.\./.test(lower))
    throw new Error("the address has an ellipsis in it, so part is missing");
  const digits = lower.replace(/^0x/, "");
  const isShort = digits.length <= (digits === lower ? 1 : 16);
  if (!/^[\da-f]*$/.test(digits) || (digits === lower && !isShort && digits.length < 30)) {
    const offered = [...book.keys()].slice(0, 6).join(", ");
    throw new Error(`${quoted(text)} is neither an address nor one of these names: ${offered}`);
  }
  if (isShort || digits.length === 40 || /^0{24}.{40}$/.test(digits)) {
    return `0x${digits.slice(-40).padStart(40, "0")}`;
  }
  throw new Error(`an address has 40 hex digits, and this has ${digits.length}`);
}

function readBoolean(text: string): boolean {
  if (/^(?:true|1)$/i.test(text)) return true;
  if (/^(?:false|0|)$/i.test(text)) return false;
  throw new Error("write true or false");
}

/** Hex, or text in quotes. Hex for a fixed size has to fill it: which end to pad is not obvious. */
function readBytes(text: string, type: string): Hex {
  const size = type === "function" ? 24 : Number(type.slice("bytes".length));
  const inner = WHOLLY_QUOTED.test(text) ? unquoted(text) : null;
  const isText = inner !== null && !/^0x[\da-f]*$/i.test(inner);
  const digits = isText
    ? Array.from(new TextEncoder().encode(inner), (n) => n.toString(16).padStart(2, "0")).join("")
    : (inner ?? text).toLowerCase().replace(/^0x|[\s_]/g, "");
  if (!/^[\da-f]*$/.test(digits)) throw new Error('write hex such as 0x12ab, or "text" in quotes');
  const canPad = size > 0 && (isText || /^0*$/.test(digits)) && digits.length <= 2 * size;
  if (canPad) return `0x${digits.padEnd(2 * size, "0")}`;
  if (digits.length % 2) throw new Error("this has an odd number of hex digits");
  if (size && digits.length !== 2 * size) {
    throw new Error(`${type} takes ${size} bytes, and this is ${digits.length / 2}`);
  }
  return `0x${digits}`;
}
