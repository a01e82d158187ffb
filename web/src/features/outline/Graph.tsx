/** The control-flow graph of one function: by default, the one that the frame on show runs. */

import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Graph as Blocks, BlockVisit } from "../../engine/protocol";
import { Panel } from "../../panels/Panel";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { problemOf } from "../../workspace/preparing";
import { type Analysed, analysisOf, remembered } from "./analysis";
import { inBackground } from "./background";
import { boxOf, Drawing } from "./Drawing";
import type { Layout } from "./layout";
import { Path } from "./path";
import { selectorOnShow } from "./places";
import { isGraphOpen } from "./start";
import "./graph.css";

const FOLLOW = "follow";
const TOP = "top";

const blocksOf = remembered((one) => inBackground("blocks", one.code, one.mostSeconds));

export function Graph() {
  const workspace = useWorkspace();
  const analysed = analysisOf(workspace).current.value;
  const functions = analysed?.outline.functions.filter((one) => one.at) ?? [];
  const running = useComputed(() => selectorOnShow(workspace.run.view.value)).value;
  const [choice, choose] = useState(FOLLOW);
  const [isSmall, setSmall] = useState(false);
  const isOffered = choice === TOP || functions.some((one) => one.key === choice);
  const shown = functions.find((one) => one.key === (isOffered ? choice : running));
  const [drawn, failure] = useDrawn(analysed, shown?.at?.pc ?? null);
  const [path, pathNote] = usePath(analysed?.name);

  const tools = (
    <>
      {functions.length > 0 && (
        <select
          class="input"
          aria-label="Function in the graph"
          value={isOffered ? choice : FOLLOW}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value={FOLLOW}>
            The one called{shown && !isOffered ? `: ${shown.names[0]?.name ?? shown.key}` : ""}
          </option>
          <option value={TOP}>The dispatcher</option>
          {functions.map(({ key, names }) => (
            <option key={key} value={key}>
              {names[0]?.signature ?? key}
            </option>
          ))}
        </select>
      )}
      <Button
        label={isSmall ? "Zoom in" : "Zoom out"}
        class="quiet small"
        onClick={() => setSmall(!isSmall)}
      />
      <Button
        label="Close the graph"
        icon="close"
        iconOnly
        class="quiet small"
        onClick={() => {
          isGraphOpen.value = false;
        }}
      />
    </>
  );
  const notes = [drawn?.graph.note, pathNote].filter(Boolean).join(" ");
  return (
    <Panel name="Graph" tools={tools}>
      {failure && <p class="graph-note bad">There is no graph: {failure}.</p>}
      {!failure && !drawn && <p class="graph-note faint">Drawing the graph…</p>}
      {drawn && <Drawing {...drawn} path={path} isSmall={isSmall} />}
      {drawn && notes && <p class="graph-note faint">{notes}</p>}
    </Panel>
  );
}

interface Drawn {
  code: string;
  graph: Blocks;
  layout: Layout;
}

const layouts = new Map<string, Layout>();
const MOST_LAYOUTS = 8;

function useDrawn(analysed: Analysed | null, entry: number | null) {
  const { engine, run } = useWorkspace();
  const [state, setState] = useState<{ key: string; drawn?: Drawn; failure?: string }>();
  const key = `${entry} ${analysed?.source.code}`;
  const names = JSON.stringify(run.scenario.value?.names);
  useEffect(() => {
    if (!analysed) return;
    let isWanted = true;
    async function draw({ name: code, source, outline }: Analysed): Promise<Drawn> {
      const others = outline.functions.flatMap((one) => one.at?.pc ?? []);
      let found = await blocksOf(source);
      await run.settled();
      const pc = (entry ?? source.start) - source.start;
      if (!found.some(({ start, last }) => start <= pc && pc <= last)) {
        found = await blocksOf(await engine.request("codeToAnalyse", { code, entries: others }));
      }
      const graph = await engine.request("graph", { code, found, entry, others });
      const boxes = graph.blocks.map(boxOf);
      const shape = JSON.stringify(boxes);
      const layout =
        layouts.get(shape) ?? (await inBackground("layout", boxes, source.mostSeconds));
      if (layouts.size > MOST_LAYOUTS) layouts.clear();
      layouts.set(shape, layout);
      return { code, graph, layout };
    }
    draw(analysed).then(
      (drawn) => isWanted && setState({ key, drawn }),
      (error) => isWanted && setState({ key, failure: problemOf(error).message }),
    );
    return () => {
      isWanted = false;
    };
  }, [engine, run, analysed, entry, key, names]);
  return state?.key === key ? ([state.drawn, state.failure] as const) : [];
}

const NO_PATH = [new Path([]), null] as const;

/** Python walks the whole run once, in slices. A step then asks it nothing. */
function usePath(code: string | undefined) {
  const { engine, run } = useWorkspace();
  const [found, setFound] = useState<readonly [Path, string | null]>(NO_PATH);
  const scenario = run.arriving.value ? null : run.scenario.value;
  useEffect(() => {
    setFound(NO_PATH);
    if (!code || !scenario) return;
    let isWanted = true;
    async function walk(name: string) {
      const visits: BlockVisit[] = [];
      for (let restart = true; isWanted; restart = false) {
        const slice = await engine.request("visits", { code: name, restart });
        visits.push(...slice.visits);
        if (!slice.more) return isWanted && setFound([new Path(visits), slice.note]);
        await run.settled();
      }
    }
    walk(code).catch((error) => {
      if (isWanted) setFound([NO_PATH[0], `The path is not marked: ${problemOf(error).message}.`]);
    });
    return () => {
      isWanted = false;
    };
  }, [engine, run, code, scenario]);
  return found;
}
