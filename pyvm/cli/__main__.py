"""The `pyvm` command as a process of its own, which may set Python up to suit itself."""

import atexit
import gc

from pyvm.cli import main


def start() -> None:
    # Searching the imported modules for cycles, now and at the exit, is a fifth of a short run.
    gc.freeze()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    main()


if __name__ == "__main__":
    start()
