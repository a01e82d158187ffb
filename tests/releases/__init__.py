"""What people made with each release, and what it gave. See README.md."""

import json
from pathlib import Path

RELEASE_1 = Path(__file__).parent / "1"


def stored_text(name, site="https://example.org/"):
    return (RELEASE_1 / name).read_text(encoding="utf-8").replace("SITE/", site)


def stored(name, site="https://example.org/"):
    return json.loads(stored_text(name, site))


def as_released(now, then):
    """`now` without the fields that were added since `then`, to be compared with it."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now
