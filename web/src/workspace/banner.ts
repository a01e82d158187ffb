import { signal } from "@preact/signals";

export interface Banner {
  message: string;
  /** An error stays until it is dismissed, and is announced as an alert. */
  error?: boolean;
  action?: { label: string; run: () => void };
}

/** A message that floats over the page. Without an error or an action, it leaves by itself. */
export const banner = signal<Banner | null>(null);

export function showError(error: unknown): void {
  banner.value = { message: error instanceof Error ? error.message : String(error), error: true };
}
