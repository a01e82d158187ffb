"""Names the function that a variable points to."""

from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.source_map import FrameData
from pyvm.contracts.source.values import Value


def name_pointers(value: Value, code: SourceCode, data: FrameData) -> None:
    """Label each pointer in a value, or in its parts."""
    for part in value.parts or ():
        name_pointers(part, code, data)
    if value.type.kind != "function" or not isinstance(word := value.content, int):
        return
    if value.type.is_left_aligned:
        value.label = data.name_function(word >> 32, (word & 0xFFFFFFFF).to_bytes(4)) or ""
    else:
        value.label = _internal(word, code)


def _internal(word: int, code: SourceCode) -> str:
    """Via IR it is a number. Otherwise it is a pc in the constructor, then one in the rest."""
    if code.contract is None or code.contract.build == "unknown":
        return ""
    if code.contract.build.endswith("via IR"):
        return code.contract.pointers.get(word, "")
    span = code.spans.get(word >> 32 if code.is_creation else word & 0xFFFFFFFF)
    function = code.function_at(span)
    if function is None or function.span != span:
        return ""
    return ".".join(filter(None, (function.owner, function.name)))
