/** Made by tooling/python.ts. */
declare module "virtual:python" {
  export interface Asset {
    url: string;
    size: number;
  }
  export const loader: Asset;
  export const glue: Asset;
  export const wasm: Asset;
  /** A gzipped zip file. */
  export const stdlib: Asset;
  /** A gzipped wheel. */
  export const wheel: Asset;
  /** The address of each part that tooling/late_imports.py may ask for. */
  export const parts: Record<string, string>;
  export const wheelName: string;
  export const lockfile: import("pyodide").Lockfile;
}
