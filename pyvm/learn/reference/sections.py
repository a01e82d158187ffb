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
        path = os.path.join(os.path.dirname(__file__), f"{name}.evm")
        content = globals()["__loader__"].get_data(path).decode()  # it may lie in a zip
        for section in "\n".join(["", *content.splitlines()]).split("\n== ")[1:]:
            heading, _, text = section.partition("\n")
            title, _, note = heading.partition(": ")
            found[title] = Section(note, text.strip() + "\n")
    return found
