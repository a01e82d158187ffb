/** Provides `virtual:python`: the address and size of each file that the worker downloads. */

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import type { Plugin } from "vite";
import { cached, PROJECT, WEB } from "./cache.ts";

const PYODIDE = join(WEB, "node_modules/pyodide");
const STDLIB = join(PYODIDE, "python_stdlib.zip");
const PACK = join(WEB, "tooling/pack.py");
const CUSTOMIZE = join(WEB, "tooling/sitecustomize.py");
const MICROPIP = join(WEB, "tooling/micropip.txt");

/** Pyodide with pack.py loaded, the project at /project and `folder` at /out. */
async function packer(folder: string, stdLibURL: string) {
  // A fixed seed orders the sets in compiled code the same way in every build.
  // Column numbers, which only underline a traceback, are a fifth of the download.
  const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
  const pyodide = await loadPyodide({ stdLibURL, env });
  pyodide.mountNodeFS("/project", PROJECT);
  pyodide.mountNodeFS("/out", folder);
  pyodide.FS.writeFile("/stdlib.zip", readFileSync(STDLIB));
  pyodide.runPython(readFileSync(PACK, "utf8"));
  return pyodide;
}

/** What changes only with Pyodide: its scripts, and its whole library as bytecode. */
function runtime(): Promise<string> {
  return cached(
    "runtime",
    [STDLIB, PACK, CUSTOMIZE, MICROPIP, import.meta.filename],
    async (folder) => {
      const pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--python-version", "3.14"];
      execFileSync(process.env.PYTHON ?? "python3", [...pip, "-r", MICROPIP, "--dest", folder]);
      const [micropip] = readdirSync(folder);
      const pyodide = await packer(folder, STDLIB);
      pyodide.globals.get("compile_library")(
        "/stdlib.zip",
        `/out/${micropip}`,
        "/project/web/tooling/sitecustomize.py",
        "/out/library.zip",
      );
      // Not every host knows that .mjs is JavaScript.
      for (const name of ["pyodide", "pyodide.asm"]) {
        copyFileSync(join(PYODIDE, `${name}.mjs`), join(folder, `${name}.js`));
      }
    },
  );
}

function archives(library: string): Promise<string> {
  const sources = readdirSync(join(PROJECT, "pyvm"), { recursive: true, encoding: "utf8" })
    .filter((name) => !/^(_site|cli|formats.statetest)\b|__pycache__/.test(name))
    .map((name) => join(PROJECT, "pyvm", name))
    .filter((path) => statSync(path).isFile());
  const inputs = [library, join(PROJECT, "pyproject.toml"), ...sources.sort()];
  return cached("vm", inputs, async (folder) => {
    const pyodide = await packer(folder, library);
    pyodide.FS.writeFile("/library.zip", readFileSync(library));
    const wheel = await pyodide.globals.get("pack")(
      "/project",
      "/stdlib.zip",
      "/library.zip",
      "/out",
    );
    // Named .gz, they would be unpacked on the way by some hosts and not by others.
    for (const [from, to] of [
      ["stdlib.zip", "stdlib.bin"],
      [wheel, "pyvm-wheel.bin"],
    ]) {
      writeFileSync(join(folder, to), gzipSync(readFileSync(join(folder, from)), { level: 9 }));
    }
  });
}

async function manifest(): Promise<string> {
  const scripts = await runtime();
  const packed = await archives(join(scripts, "library.zip"));
  const files = Object.entries({
    loader: join(scripts, "pyodide.js"),
    glue: join(scripts, "pyodide.asm.js"),
    wasm: join(PYODIDE, "pyodide.asm.wasm"),
    stdlib: join(packed, "stdlib.bin"),
    wheel: join(packed, "pyvm-wheel.bin"),
  });
  const { info } = JSON.parse(readFileSync(join(PYODIDE, "pyodide-lock.json"), "utf8"));
  const wheelName = readdirSync(packed).find((name) => name.endsWith(".whl"));
  return [
    ...files.flatMap(([name, path]) => [
      `import ${name}Url from ${JSON.stringify(`${path}?url&no-inline`)};`,
      `export const ${name} = { url: ${name}Url, size: ${statSync(path).size} };`,
    ]),
    `export const wheelName = ${JSON.stringify(wheelName)};`,
    `export const lockfile = ${JSON.stringify({ info, packages: {} })};`,
  ].join("\n");
}

export function python(): Plugin {
  return {
    name: "pyvm:python",
    resolveId: (id) => (id === "virtual:python" ? `\0${id}` : null),
    load: (id) => (id === "\0virtual:python" ? manifest() : null),
  };
}
