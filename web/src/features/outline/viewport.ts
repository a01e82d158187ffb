/** The part of a graph that is in view. Only that is drawn, since a step repaints all that is. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Area, Layout } from "./layout";

/** Drawn beyond each edge, in pixels on the screen. Scrolling half as far draws anew. */
const MARGIN = 300;

/** Keeps `followed` in view, and starts at the first block if there is none. */
export function useViewport(layout: Layout, scale: number, followed: Area | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  // Measured when it changes, so that a step never has to read the layout.
  const view = useRef<Area>({ left: 0, top: 0, width: 0, height: 0 }).current;
  const [drawn, setDrawn] = useState({ ...view });
  const target = useRef(followed);
  target.current =
    followed ?? (layout.boxes.find((box) => box === target.current) || layout.boxes[0]);

  function centre() {
    const box = target.current;
    if (!box) return;
    const within = (wanted: number, most: number) => Math.max(0, Math.min(wanted, most));
    const [x, y] = [(box.left + box.width / 2) * scale, (box.top + box.height / 2) * scale];
    view.left = within(x - view.width / 2, layout.width * scale - view.width);
    view.top = within(y - view.height / 2, layout.height * scale - view.height);
    setDrawn({ ...view });
    const { left, top } = view;
    requestAnimationFrame(() => scroller.current?.scrollTo(left, top));
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      Object.assign(view, { width: entry?.contentRect.width, height: entry?.contentRect.height });
      centre();
    });
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [layout, scale]);
  useLayoutEffect(() => followed && centre(), [followed]);

  function onScroll({ currentTarget: { scrollLeft, scrollTop } }: { currentTarget: HTMLElement }) {
    Object.assign(view, { left: scrollLeft, top: scrollTop });
    const moved = Math.max(Math.abs(view.left - drawn.left), Math.abs(view.top - drawn.top));
    if (moved > MARGIN / 2) setDrawn({ ...view });
  }

  const isNear = ({ left, top, width, height }: Area) =>
    (left + width) * scale > drawn.left - MARGIN &&
    (top + height) * scale > drawn.top - MARGIN &&
    left * scale < drawn.left + drawn.width + MARGIN &&
    top * scale < drawn.top + drawn.height + MARGIN;

  return { scroller, onScroll, isNear };
}
