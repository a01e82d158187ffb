"""Reads the .evm files, in which a line `== NAME` or `== NAME: note` begins each example."""

import os
from functools import cache
from typing import NamedTuple


class Section(NamedTuple):
    note: str
    text: str


@cache
def sections(*files: str) -> dict[str, Section]:
    found = {}
    for name in files:
        with open(os.path.join(os.path.dirname(__file__), f"{name}.evm"), encoding="utf-8") as file:
            for section in f"\n{file.read()}".split("\n== ")[1:]:
                heading, _, text = section.partition("\n")
                title, _, note = heading.partition(": ")
                found[title] = Section(note, text.strip() + "\n")
    return found
