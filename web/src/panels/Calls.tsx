import type { CallRow } from "../engine/view";
import { classes, counted, ether, grouped, shortened } from "./format";
import { List } from "./List";
import { type Framed, Panel } from "./Panel";
import type { Decoders, PanelProps } from "./props";
import "./outcome.css";

const DEEPEST_INDENT = 8;
const SIGNS = { success: "✓", revert: "↩", failure: "✕" };

interface Props extends PanelProps, Framed {
  decode?: Decoders["call"];
  /** The gas of the whole run, against which each call's bar is drawn. */
  wholeGas?: number;
}

export function Calls({ view, onWindow, onMove, tabs, decode, wholeGas }: Props) {
  function row(call: CallRow, at: number) {
    const decoded = decode?.(call);
    const share = wholeGas ? Number(call.gasUsed) / wholeGas : 0;
    const borrowed = call.address !== call.codeAddress;
    return (
      <li key={at} class="row">
        <button
          type="button"
          class={classes("call", call.start > (view?.position ?? 0) && "ahead")}
          style={`--depth:${Math.min(call.depth, DEEPEST_INDENT)}`}
          tabIndex={-1}
          aria-current={at === view?.calls.focus ? "location" : undefined}
          title={describe(call, decoded)}
          onClick={() => onMove?.({ to: "position", position: call.start })}
        >
          {call.depth > DEEPEST_INDENT && <span class="faint">{call.depth} </span>}
          <b>{call.kind}</b>{" "}
          <span class="cut">
            {call.label ?? shortened(call.codeAddress)}
            {decoded && `.${decoded}`}
            {borrowed && <span class="faint"> on {shortened(call.address)}</span>}
            {call.value !== "0" && <span class="faint"> {ether(call.value)}</span>}
          </span>{" "}
          <span class="spent" style={wholeGas ? `--heat:${share}` : undefined}>
            {call.gasUsed !== null && grouped(call.gasUsed)}
          </span>{" "}
          <span class={`sign ${call.outcome}`} role="img" aria-label={call.outcome ?? "unfinished"}>
            {call.outcome ? SIGNS[call.outcome] : "…"}
          </span>
        </button>
      </li>
    );
  }
  const total = view?.calls.total ?? 0;
  return (
    <Panel name="Calls" tabs={tabs} detail={total > 1 && counted(total, "call")}>
      <List name="calls" view={view} onWindow={onWindow} row={row} empty="No calls." />
    </Panel>
  );
}

function describe(call: CallRow, decoded: string | null | undefined): string {
  const bytes = ({ hex, size }: CallRow["input"]) =>
    size ? `${hex.slice(0, 74)}${size > 36 ? "…" : ""} (${counted(size, "byte")})` : "none";
  const lines = [
    decoded,
    `from ${call.caller}`,
    `code of ${call.codeAddress}`,
    `storage of ${call.address}`,
    `input: ${bytes(call.input)}`,
    call.outcome && `${call.outcome}, output: ${bytes(call.output)}`,
  ];
  return lines.filter(Boolean).join("\n");
}
