from pathlib import Path

from click.testing import CliRunner
from hypothesis import settings

from pyvm.cli import main

DATA = Path(__file__).parents[1] / "data"

seeded = settings(derandomize=True, deadline=None, database=None)


def text_of(relative):
    return (DATA / relative).read_text(encoding="utf-8")


def pyvm(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
