"""Marks on the fields of the classes that a scenario stores. They go in `Annotated`.

    label: Annotated[str, SINCE_2, "A plain string is the field's description."] = ""
"""

from typing import NamedTuple

# Added in format version 2. It is written only when it is not at its default, and a scenario with
# no such field is written as version 1. It may also mark a member of a union.
SINCE_2 = object()

# Left out when it is at its default. A field that is None always is.
OMIT_DEFAULT = object()

# On bytes: they are code, so the limit on its size applies.
CODE = object()

# On text: a blank one counts as missing. Other text is kept exactly as it is written.
NAME = object()

# On an object: fields that it does not declare are passed over, where they would be an error.
IGNORE_UNKNOWN = object()


class IfMissing(NamedTuple):
    """What reading takes for a missing field, where that is not the class's own default."""

    value: object


class AtMost(NamedTuple):
    """On a list."""

    items: int
