/** The page's dialogs. Each is downloaded when it is first opened. */

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { showError } from "../workspace/banner";

export interface DialogProps {
  onClose: () => void;
}

const DIALOGS = {
  examples: async () => (await import("../features/learn/Gallery")).Gallery,
  reference: async () => (await import("../features/learn/Reference")).Reference,
  setup: async () => (await import("../features/setup/Setup")).Setup,
  goTo: async () => (await import("./GoTo")).GoTo,
  help: async () => (await import("./Help")).Help,
};

const shown = signal<ComponentType<DialogProps> | null>(null);

export async function openDialog(name: keyof typeof DIALOGS): Promise<void> {
  try {
    shown.value = await DIALOGS[name]();
  } catch {
    showError("That part of the page could not be downloaded. Check the connection and reload.");
  }
}

function close() {
  shown.value = null;
}

export function OpenDialog() {
  const Shown = shown.value;
  return Shown && <Shown onClose={close} />;
}
