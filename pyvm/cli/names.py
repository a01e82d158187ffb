"""Where the command line finds names: in the built playground's table and, if asked, online."""

from collections.abc import Sequence

from pyvm.cli.site import built_site
from pyvm.contracts.name_table import NameTable
from pyvm.debug.decoding import Decoding
from pyvm.debug.places import Places
from pyvm.errors import InputError
from pyvm.formats.scenario.model import Scenario

_PATIENCE_SECONDS = 15


def decoding_of(scenario: Scenario) -> Decoding:
    try:
        table = NameTable(built_site() / "assets")
    except InputError:
        table = NameTable()  # a checkout whose site is not built has no common names
    return Decoding(scenario, Places(scenario).artifact_of, table)


def look_up_online(decoding: Decoding, wanted: Sequence[tuple[str, bytes]]) -> None:
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    from pyvm.contracts.name_lookup import MOST_REPLY_BYTES, add_reply, lookup_url

    request = Request(lookup_url(wanted), headers={"User-Agent": "pyvm"})
    try:
        with urlopen(request, timeout=_PATIENCE_SECONDS) as response:
            reply = response.read(MOST_REPLY_BYTES + 1).decode(errors="replace")
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise InputError(f"cannot ask {request.host} for names: {cause}", path="--lookup") from None
    assert decoding.table
    add_reply(decoding.table, wanted, reply)
