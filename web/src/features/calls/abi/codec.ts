/** Values to bytes and back, and the ways of writing them. */

import * as AbiParameters from "ox/AbiParameters";
import type { Hex } from "../../../engine/scenario";
import { elementOf } from "./arguments";
import { attempt, type Parameter } from "./items";

/** Without names a tuple is an array, whose members cannot collide. */
function bare({ type, components }: Parameter): Parameter {
  return { type: type.replace(/^function/, "bytes24"), components: components?.map(bare) };
}

/** Hex digits without `0x`. */
export function encode(parameters: Parameter[], values: unknown[]): string {
  return parameters.length ? AbiParameters.encode(parameters.map(bare), values).slice(2) : "";
}

/** Null unless the digits are exactly what the values encode to: anything else is shown raw. */
export function decode(parameters: Parameter[], digits: string): unknown[] | null {
  if (parameters.length === 0) return digits ? null : [];
  return attempt(() => {
    const options = { checksumAddress: false };
    const values = [...AbiParameters.decode(parameters.map(bare), `0x${digits}`, options)];
    return encode(parameters, values) === digits ? values : null;
  });
}

export interface Style {
  address: (address: Hex) => string;
  /** For people to read, with names and grouped digits. Otherwise it is for a field to hold. */
  pretty: boolean;
}

export function written(value: unknown, parameter: Parameter, style: Style): string {
  const array = elementOf(parameter);
  if (array) {
    return `[${(value as unknown[]).map((item) => written(item, array.element, style)).join(", ")}]`;
  }
  if (parameter.components) return `(${listed(value as unknown[], parameter.components, style)})`;
  if (parameter.type === "address") return style.address(value as Hex);
  if (parameter.type === "string") return JSON.stringify(value);
  return style.pretty && /^u?int/.test(parameter.type) ? readable(`${value}`) : `${value}`;
}

/** Exact, and as a field takes it. A round amount of an 18-decimal token is 1.5e18. */
function readable(number: string): string {
  // Commas would read as separate arguments.
  const grouped = (text: string) =>
    /\d{5}/.test(text) ? text.replace(/\B(?=(?:\d{3})+$)/g, "_") : text;
  const [, sign, digits] = number.match(/^(-?)(\d{4,})0{12}$/) ?? [];
  if (!digits) return grouped(number);
  const fraction = digits.slice(-6).padStart(6, "0").replace(/0+$/, "");
  return `${sign}${grouped(digits.slice(0, -6) || "0")}${fraction && `.${fraction}`}e18`;
}

export function listed(values: unknown[], parameters: Parameter[], style: Style): string {
  const named = (one: Parameter) => (style.pretty && one.name ? `${one.name}: ` : "");
  return parameters.map((one, index) => named(one) + written(values[index], one, style)).join(", ");
}
