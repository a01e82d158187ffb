/** The embed's side of the conversation with the page around it. */

import { effect } from "@preact/signals";
import { readTheme } from "../features/share/embed-options";
import type { Command, Message, Report, Theme } from "./api";
import type { Player } from "./player";

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

// Any page may hold an embed, and a report tells it nothing but a position and a height.
const tell = (report: Report) => parent.postMessage({ pyvm: 1, ...report }, "*");

function reportState({ state, view }: Player): void {
  const step = view.value?.position ?? 0;
  Object.assign(document.body.dataset, { state: state.value, step });
  tell({ event: "state", state: state.value, step, pc: view.value?.frame.pc ?? null });
}

function reportHeight(): void {
  tell({ event: "resize", height: Math.ceil(document.body.getBoundingClientRect().height) });
}

function obey(player: Player, order: Command): void {
  switch (order.command) {
    case "step":
    case "back":
      player.move({ to: order.command });
      break;
    case "reset":
      player.move({ to: "position", position: 0 });
      break;
    case "seek":
      if (order.step === "end") player.move({ to: "end" });
      else if (Number.isSafeInteger(order.step) && order.step >= 0) {
        player.move({ to: "position", position: order.step });
      }
      break;
    case "play":
      player.play();
      break;
    case "pause":
      player.pause();
      break;
    case "theme":
      applyTheme(readTheme(order.theme));
      break;
    case "report":
      reportState(player);
      if (player.options.fit) reportHeight();
  }
}

/** Commands that come before the player is `ready` wait for it. */
export function talkToHost(player: Player, ready: Promise<void>): void {
  addEventListener("message", ({ source, data }: MessageEvent<Message<Command> | null>) => {
    if (source === parent && data?.pyvm === 1) ready.then(() => obey(player, data));
  });
  ready.then(() => {
    effect(() => reportState(player));
    if (player.options.fit) new ResizeObserver(reportHeight).observe(document.body);
  });
}
