import type { LogRow } from "../engine/view";
import { counted, shortened, unpadded } from "./format";
import { List } from "./List";
import { Panel } from "./Panel";
import type { Decoders, PanelProps } from "./props";
import { Bytes, Word } from "./Word";
import "./state.css";

export function Logs({ view, onWindow, decode }: PanelProps & { decode?: Decoders["log"] }) {
  function row(log: LogRow, at: number) {
    const decoded = decode?.(log);
    return (
      <li key={at} class="row two-lines log">
        {decoded ? (
          <p class="decoded" title={`${decoded}\nfrom ${log.address}`}>
            {decoded}
          </p>
        ) : (
          <>
            <div class="line">
              <span class="key">topics </span>
              {log.topics.map((topic, index) => (
                <Word key={index} value={unpadded(topic)} reading="hex" />
              ))}
              {log.topics.length === 0 && <span class="faint">none</span>}
            </div>
            <div class="line">
              <span class="key">data </span>
              {log.data.size > 0 ? <Bytes {...log.data} /> : <span class="faint">none</span>}
              <span class="aside" title={`${counted(log.data.size, "byte")} from ${log.address}`}>
                {" "}
                {shortened(log.address)}
              </span>
            </div>
          </>
        )}
      </li>
    );
  }
  const total = view?.logs.total;
  return (
    <Panel name="Logs" detail={!!total && counted(total, "log")}>
      <List
        name="logs"
        view={view}
        onWindow={onWindow}
        row={row}
        empty="Nothing has been logged."
      />
    </Panel>
  );
}
