/** Places a graph's blocks and edges, with dagre. All sizes are in pixels. */

import { Graph, layout } from "@dagrejs/dagre";

export interface Box {
  pc: number;
  width: number;
  height: number;
  targets: number[];
}

export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  /** In the order given. */
  boxes: Area[];
  edges: { from: number; to: number; path: string; area: Area }[];
}

export function layOut(boxes: Box[]): Layout {
  const graph = new Graph().setGraph({ nodesep: 18, ranksep: 24, marginx: 12, marginy: 12 });
  for (const { pc, width, height } of boxes) graph.setNode(`${pc}`, { width, height });
  const links = boxes.flatMap(({ pc, targets }) => targets.map((to) => ({ from: pc, to })));
  for (const { from, to } of links) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: boxes.map(({ pc, width, height }) => {
      const { x, y } = graph.node(`${pc}`);
      return { left: x - width / 2, top: y - height / 2, width, height };
    }),
    edges: links.map(({ from, to }) => {
      const points: { x: number; y: number }[] = graph.edge(`${from}`, `${to}`).points;
      const path = `M${points.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`).join("L")}`;
      const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
      const [left, top] = [Math.min(...xs), Math.min(...ys)];
      const area = { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
      return { from, to, path, area };
    }),
  };
}
