import type { Survey } from "../engine/view";
import { grouped } from "./format";
import { type Framed, Panel } from "./Panel";
import "./outcome.css";

export function GasChart({ survey, tabs }: Framed & { survey: Survey | null }) {
  const rows = survey?.gasByOpcode ?? [];
  const dearest = Number(rows[0]?.gas) || 1;
  const partial = survey && survey.profiled < survey.steps;
  const detail = partial ? `in the first ${grouped(survey.profiled)} steps` : "over the whole run";
  return (
    <Panel name="Gas" tabs={tabs} detail={detail}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
      <ol class="chart mono" tabIndex={0}>
        {rows.map(({ name, runs, gas }) => (
          <li key={name}>
            <b>{name}</b> <span class="faint">×{grouped(runs)}</span>{" "}
            <span class="bar" style={`--heat:${Number(gas) / dearest}`} />
            <span>{grouped(gas)}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
