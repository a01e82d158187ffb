"""From navigation to the first Step, beside stock Pyodide: `python -m bench.startup`.

Each run has a new browser context, so nothing is cached. The two take turns, over loopback.
Stock Pyodide boots in a worker from its own files, loads micropip's wheel and imports it.
"""

import gzip
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser

from e2e.harness import chromium, served_site
from pyvm.cli.site import HOSTING, built_site

WEB = Path(__file__).parents[1] / "web"

STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage("micropip", { checkIntegrity: false, messageCallback() {} });
pyodide.pyimport("micropip");
postMessage("ready");
"""
STOCK_PAGE = """
window.finished = new Promise((resolve, reject) => {
  const worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = () => resolve(performance.now());
  worker.onerror = (event) => reject(event.message);
});
"""
# Presses Step as soon as it can be pressed, and notes when the page shows the next step.
FIRST_STEP = """
window.finished = new Promise((resolve) => {
  let pressed = false;
  new MutationObserver(() => {
    const { state, step } = document.body?.dataset ?? {};
    if (step === "1") resolve(performance.now());
    const button = [...document.querySelectorAll("button:enabled")].find(
      (button) => (button.ariaLabel ?? button.textContent.trim()) === "Step",
    );
    if (state === "paused" && button && !pressed) {
      pressed = true;
      button.click();
    }
  }).observe(document, { subtree: true, attributeFilter: ["data-state", "data-step", "disabled"] });
});
"""
NEEDED_TO_PAINT = """() => [...document.querySelectorAll("script[src], link[href]")]
  .map((tag) => tag.getAttribute("src") ?? tag.getAttribute("href"))"""


@dataclass(frozen=True)
class Startup:
    """Medians in milliseconds, and sizes in bytes after gzip."""

    first_step_ms: float
    stock_ms: float
    download: int
    first_paint_download: int

    def __str__(self) -> str:
        return (
            f"navigation to first Step   {self.first_step_ms:,.0f} ms\n"
            f"stock Pyodide and micropip {self.stock_ms:,.0f} ms\n"
            f"ratio                      {self.first_step_ms / self.stock_ms:.0%}\n"
            f"download before first Step {self.download / 1e6:.2f} MB\n"
            f"download for first paint   {self.first_paint_download / 1e3:.0f} kB"
        )


def write_stock_site(folder: Path) -> None:
    shutil.copytree(WEB / "node_modules/pyodide", folder, dirs_exist_ok=True)
    shutil.copy(next(WEB.glob(".cache/runtime-*/micropip-*.whl")), folder)
    (folder / HOSTING).write_text("headers = []")
    (folder / "worker.js").write_text(STOCK_WORKER)
    (folder / "index.html").write_text(f"<!doctype html><script>{STOCK_PAGE}</script>")


def visit(browser: Browser, url: str, script: str = "") -> tuple[float, set[str]]:
    """When the page finished, and the paths that it had asked for."""
    paths: set[str] = set()
    with browser.new_context() as context:
        context.on("request", lambda request: paths.add(urlsplit(request.url).path))
        page = context.new_page()
        page.add_init_script(script)
        page.goto(url, wait_until="domcontentloaded")
        return page.evaluate("finished"), set(paths)


def first_paint_paths(browser: Browser, url: str) -> set[str]:
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url)
        return {"/", *page.evaluate(NEEDED_TO_PAINT)}


def gzipped_size(paths: set[str]) -> int:
    files = (built_site() / (path.lstrip("/") or "index.html") for path in paths)
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def measure(browser: Browser | None = None, runs: int = 7) -> Startup:
    if browser is None:
        with chromium() as launched:
            return measure(launched, runs)
    with tempfile.TemporaryDirectory() as folder:
        write_stock_site(Path(folder))
        with served_site() as url, served_site(Path(folder)) as stock_url:
            pairs = [
                (visit(browser, url, FIRST_STEP), visit(browser, stock_url)) for _ in range(runs)
            ]
            return Startup(
                first_step_ms=statistics.median(ours[0] for ours, _ in pairs),
                stock_ms=statistics.median(stock[0] for _, stock in pairs),
                download=gzipped_size(pairs[0][0][1]),
                first_paint_download=gzipped_size(first_paint_paths(browser, url)),
            )


if __name__ == "__main__":
    print(measure())
