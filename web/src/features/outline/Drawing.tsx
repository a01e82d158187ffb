/** A laid-out graph, with the path taken so far and the current block marked. */

import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Graph, GraphBlock } from "../../engine/protocol";
import { classes, offset } from "../../panels/format";
import { Kept } from "../../panels/List";
import { useWorkspace } from "../../workspace/context";
import type { Box, Layout } from "./layout";
import { nearest, type Path } from "./path";
import { useViewport } from "./viewport";

/** graph.css gives a block's text these sizes. */
const LINE = 15;
const CHARACTER = 6.7;
const WIDEST = 46;
const SMALL = 0.4;

export function boxOf({ at, label, lines, targets }: GraphBlock): Box {
  const longest = Math.max(
    5 + (label?.length ?? 0),
    ...lines.map((line) => Math.min(line.length, 20)),
  );
  const width = Math.ceil(CHARACTER * Math.min(longest, WIDEST)) + 16;
  return { pc: at.pc, width, height: LINE * (lines.length + 1) + 10, targets };
}

interface Props {
  code: string;
  graph: Graph;
  layout: Layout;
  path: Path;
  isSmall: boolean;
}

export function Drawing({ code, graph: { blocks }, layout, path, isSmall }: Props) {
  const { run, move, reveal } = useWorkspace();
  // Most steps stay within a block, and then neither of these changes and nothing is drawn.
  const [current, reached] = useMemo(
    () => [
      computed(() => {
        const { pc = -1, code: running } = run.view.value?.frame ?? {};
        return blocks.findIndex((one) => running === code && one.at.pc <= pc && pc <= one.last);
      }),
      computed(() => path.lastEntry(run.view.value?.position ?? 0)),
    ],
    [run, code, blocks, path],
  ).map((one) => one.value) as [number, number];
  const lasts = useMemo(() => new Map(blocks.map((one) => [one.at.pc, one.last])), [blocks]);

  const scale = isSmall ? SMALL : 1;
  const { scroller, onScroll, isNear } = useViewport(layout, scale, layout.boxes[current]);

  /** A block that never runs is shown in the listing instead. */
  function goTo(block: GraphBlock, steps: number[] | undefined) {
    const position = nearest(steps, run.view.peek()?.position ?? 0);
    if (position === undefined) reveal(block.at);
    else move({ to: "position", position });
  }

  function drawBlock(block: GraphBlock, index: number) {
    const box = layout.boxes[index];
    if (!box || !isNear(box)) return null;
    const { at, last, label, lines, ending } = block;
    const [isCurrent, isEntered] = [index === current, path.hasEntered(at.pc, reached)];
    const isBranch = ending === "branch";
    const draw = () => (
      <div
        class={classes("block", ending, isEntered && "entered", block.isOpen && "open")}
        style={pixels(box)}
        aria-current={isCurrent ? "location" : undefined}
      >
        <button
          type="button"
          tabIndex={isCurrent || isEntered ? 0 : -1}
          title={label ?? undefined}
          onClick={() => goTo(block, path.entered.get(at.pc))}
        >
          <span class="head">
            {offset(at.pc)} <b>{label}</b>
          </span>
          {lines.slice(0, isBranch ? -1 : undefined).map((line, row) => (
            <span key={row}>{line}</span>
          ))}
        </button>
        {isBranch && (
          <button
            type="button"
            class="branch"
            tabIndex={isEntered ? 0 : -1}
            aria-label={`JUMPI at ${offset(last)}`}
            title="Go to where this branch is decided"
            onClick={() => goTo(block, path.left.get(last))}
          >
            JUMPI
          </button>
        )}
      </div>
    );
    return <Kept key={at.pc} on={[block, layout, path, isCurrent, isEntered]} draw={draw} />;
  }

  function drawEdge({ from, to, path: d, area }: Layout["edges"][number]) {
    if (!isNear(area)) return null;
    const isTaken = path.hasTaken(lasts.get(from) ?? -1, to, reached);
    const draw = () => <path d={d} class={isTaken ? "taken" : undefined} />;
    return <Kept key={`${from} ${to}`} on={[d, isTaken]} draw={draw} />;
  }

  const { width, height } = layout;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it
    <div class="graph" ref={scroller} onScroll={onScroll} tabIndex={0}>
      <div class="canvas" style={pixels({ width: width * scale, height: height * scale })}>
        <div style={`scale:${scale}`}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="graph-arrow"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="7"
              markerHeight="7"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <polygon points="0,0 8,4 0,8" />
            </marker>
            {layout.edges.map(drawEdge)}
          </svg>
          {blocks.map(drawBlock)}
        </div>
      </div>
    </div>
  );
}

const pixels = (sizes: object) =>
  Object.entries(sizes)
    .map(([name, value]) => `${name}:${Math.round(value)}px`)
    .join(";");
