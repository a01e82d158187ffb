"""Reading the fields of a JSON object, and collecting every mistake with its path."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pyvm.assembly.text import shown
from pyvm.errors import InputError

T = TypeVar("T")
D = TypeVar("D")

_MOST_PROBLEMS = 100


class Problems(InputError):
    """All that is wrong with a draft. As an error it speaks of the first."""

    def __init__(self, errors: list[InputError]) -> None:
        first = errors[0]
        super().__init__(first.cause, line=first.line, column=first.column, path=first.path)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class Fields:
    """One object. A field that is missing, null or blank takes its default."""

    def __init__(self, value: object, names: str, path: str, errors: list[InputError]) -> None:
        self._path, self._errors = path, errors
        self._values: dict[str, Any] = value if isinstance(value, dict) else {}
        if value is not None and not isinstance(value, dict):
            self.report("", InputError("expected an object"))
        # A misspelt field would otherwise run, unnoticed, with its default.
        known = names.split()
        for name in self._values:
            if name not in known:
                cause = f"there is no such field; choose from {', '.join(known)}"
                self.report(shown(str(name)), InputError(cause))

    def report(self, name: str, error: InputError) -> None:
        error.path = self._path_of(name)
        self._errors.append(error)
        if len(self._errors) >= _MOST_PROBLEMS:
            raise Problems(self._errors)

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def filled(self, name: str) -> bool:
        value = self._values.get(name)
        return bool(value.strip()) if isinstance(value, str) else value is not None

    def get(self, name: str, read: Callable[[Any], T], default: D) -> T | D:
        if not self.filled(name):
            return default
        try:
            return read(self._values[name])
        except InputError as error:
            self.report(name, error)
            return default

    def need(self, name: str, read: Callable[[Any], T], stand_in: D) -> T | D:
        if not self.filled(name):
            self.report(name, InputError("this is needed"))
        return self.get(name, read, stand_in)

    def text(self, name: str) -> str | None:
        """Exactly as it is written, even if blank."""
        value = self._values.get(name)
        return value if isinstance(value, str) else self.get(name, of_type(str), None)

    def child(self, name: str, names: str) -> "Fields":
        return Fields(self._values.get(name), names, self._path_of(name), self._errors)

    def children(self, name: str, names: str) -> Iterator["Fields"]:
        items: list[Any] = self.get(name, of_type(list), [])
        for index, item in enumerate(items):
            yield Fields(item, names, self._path_of(f"{name}.{index}"), self._errors)

    def table(self, name: str, read: Callable[[Any], T]) -> dict[str, T]:
        """An object whose keys are the user's own."""
        values: dict[str, Any] = self.get(name, of_type(dict), {})
        fields = Fields(None, "", self._path_of(name), self._errors)
        fields._values = values
        read_values = {key: fields.get(key, read, None) for key in values}
        return {key: value for key, value in read_values.items() if value is not None}

    def _path_of(self, name: str) -> str:
        return f"{self._path}.{name}".strip(".")


def of_type(kind: type[T]) -> Callable[[object], T]:
    def check(value: object) -> T:
        if not isinstance(value, kind):
            words = {"str": "text", "list": "a list", "dict": "an object", "bool": "true or false"}
            raise InputError(f"expected {words[kind.__name__]}")
        return value

    return check


def one_of(*choices: T) -> Callable[[object], T]:
    def check(value: object) -> T:
        for choice in choices:
            if isinstance(value, str) and value.strip().lower() == choice:
                return choice
        raise InputError(f"choose from {', '.join(map(str, choices))}")

    return check
