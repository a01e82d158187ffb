/** Text for calls, return values, events and custom errors. With null, the bytes are shown raw. */

import { computed } from "@preact/signals";
import type { Artifact, Hex, Scenario } from "../../../engine/scenario";
import type { Bytes, CallRow, LogRow, RunResult } from "../../../engine/view";
import { shortened } from "../../../panels/format";
import type { Decoders } from "../../../panels/props";
import { artifacts, type DraftCall, isDeployment, workspace } from "../state";
import { decode, listed, type Style, written } from "./codec";
import { formOf, inputsOf } from "./forms";
import { attempt, type Item, itemsOf, type Parameter, parseSignature } from "./items";
import { partyAt, recipientOf } from "./parties";

const STYLE: Style = { pretty: true, address: (at) => partyAt(at)?.name ?? shortened(at) };

const everyItem = computed(() => {
  const { artifacts = [], calls = [] } = workspace.run.scenario.value ?? {};
  const signatures = new Set(calls.flatMap(({ form }) => form?.signature ?? []));
  const typed = [...signatures].flatMap((text) => attempt(() => parseSignature(text)) ?? []);
  return [...artifacts.flatMap(itemsOf), ...typed];
});

/** The contract's own come first. Others' serve for proxies, and for errors that are passed on. */
function candidates(type: string, start: Hex, own: Artifact | undefined): Item[] {
  const fits = (item: Item) => item.type === type && item.hash.startsWith(start);
  return start.length < 10 ? [] : [...itemsOf(own).filter(fits), ...everyItem.value.filter(fits)];
}

/** Long bytes arrive cut short, and what is left could decode to something else. */
const whole = ({ hex, size }: Bytes) => (hex.length === 2 + 2 * size ? hex : null);

function applied(type: string, data: Hex | null, own?: Artifact): string | null {
  const [item] = data ? candidates(type, data.slice(0, 10), own) : [];
  const values = item && data && decode(item.inputs, data.slice(10));
  if (!values) return null;
  // A row of Calls is short, and the values matter more than their names.
  const inputs = type === "error" ? item.inputs : item.inputs.map((one) => ({ ...one, name: "" }));
  return `${item.name}(${listed(values, inputs, STYLE)})`;
}

function answer(input: Hex, output: Bytes, success: boolean, own?: Artifact): string | null {
  const data = whole(output);
  if (!success) return applied("error", data, own);
  const { outputs } =
    candidates("function", input.slice(0, 10), own).find((one) => one.outputs) ?? {};
  const values = outputs?.length && data && decode(outputs, data.slice(2));
  return values ? listed(values, outputs, STYLE) : null;
}

function call(row: CallRow): string | null {
  if (row.kind.startsWith("CREATE") || row.precompile) return null;
  const own = artifacts.value.find((one) => one.name === row.label);
  const asked = applied("function", whole(row.input), own);
  const success = row.outcome === "success";
  const given = asked && row.outcome && answer(row.input.hex, row.output, success, own);
  return given ? `${asked} ${success ? "→" : "↩"} ${given}` : asked;
}

function log({ address, topics: [first = "", ...topics], data }: LogRow): string | null {
  for (const { name, inputs } of candidates("event", first, partyAt(address)?.artifact)) {
    const inData = inputs.filter((one) => !one.indexed);
    const indexed = inputs.filter((one) => one.indexed);
    const digits = whole(data)?.slice(2);
    const fromData = digits !== undefined && decode(inData, digits);
    const fromTopics = decode(indexed.map(asTopic), topics.map((one) => one.slice(2)).join(""));
    if (!fromData || !fromTopics) continue;
    const values = inputs.map((one) => (one.indexed ? fromTopics : fromData).shift());
    const shown = inputs.map((one) => (one.indexed ? asTopic(one) : one));
    return `${name}(${listed(values, shown, STYLE)})`;
  }
  return null;
}

/** What does not fit in a word is indexed by its hash. */
function asTopic(parameter: Parameter): Parameter {
  const isHashed = /^(?:string|bytes|tuple)$|\]$/.test(parameter.type);
  return isHashed ? { type: "bytes32", name: `hash of ${parameter.name}` } : parameter;
}

export function resultOf(index: number, result: RunResult): string | null {
  const made = workspace.run.scenario.value?.calls[index];
  const success = result.outcome === "success";
  if (!made || (success && isDeployment(made))) return null;
  return answer(made.data, result.output, success, partyAt(made.to)?.artifact);
}

export function decodersFor(scenario: Scenario): Decoders {
  return { call, log, result: (result) => resultOf(scenario.moment.call, result) };
}

/** A row of the list, with its arguments as they were typed. `name` is a deployment's. */
export function describe(made: DraftCall, name: string | undefined): string {
  const form = formOf(made);
  const args = inputsOf({ ...made, form }, artifacts.value)
    .map((input, index) => form?.args[index]?.trim() || blank(input))
    .map((text) => (/^0x[\da-f]{40}$/i.test(text) ? STYLE.address(text) : text))
    .join(", ");
  if (name) return form ? `new ${name}(${args})` : `new ${name}`;
  const recipient = form?.contract ?? recipientOf(made)?.name ?? shortened(made.to ?? "program");
  const item = attempt(() => parseSignature(form?.signature ?? ""));
  if (item) return `${recipient}.${item.name}(${args})`;
  const data = made.data?.replace(/^0x$/, "");
  return data ? `call ${recipient} with ${data}` : `call ${recipient}`;
}

/** What an empty field stands for. */
export function blank(parameter: Parameter): string {
  const { type } = parameter;
  if (type.endsWith("[]")) return "[]";
  if (type.endsWith("]")) return "[0, …]";
  if (parameter.components) return `(${parameter.components.map(blank).join(", ")})`;
  if (type === "string") return written("", parameter, STYLE);
  return { bool: "false", bytes: "0x", address: "0x0" }[type] ?? "0";
}
