"""Options are declared once, as fields of a frozen dataclass.

The command line, lecture files, the Python API and the reference page all read that declaration.
"""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from numbers import Real
from types import NoneType
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from markovcore.errors import InputError, suggestion

_KINDS: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    Fraction: "a number such as 0.3 or 1/3",
    bool: "true or false",
    str: "text",
}
_FRACTION = re.compile(r"-?[\d.]{1,40}(/\d{1,40}|e-?\d{1,3})?")


@dataclass(frozen=True)
class Declared:
    help: str
    metavar: str | None = None
    short: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    positional: bool = False
    path: bool = False
    """It may name a file, which a lecture file gives relative to itself."""
    group: str = "Scene"
    # The rest comes from the field.
    name: str = ""
    default: Any = None
    kind: Any = object
    many: bool = False
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return self.name.rstrip("_").replace("_", "-")

    @property
    def flag(self) -> str:
        return (self.metavar or self.key.upper()) if self.positional else f"--{self.key}"

    @property
    def shown_default(self) -> str:
        if self.many:
            return " ".join(map(str, self.default))
        return "" if self.default is None or self.default is False else str(self.default)

    def checked(self, value: Any) -> Any:
        if value is None:
            return self.default
        if self.many:
            return tuple(map(self._one, value if isinstance(value, list | tuple) else [value]))
        return self._one(value)

    def _one(self, value: Any) -> Any:
        if self.kind is object:
            return value
        try:
            value = _converted(value, self.kind)
        except (TypeError, ValueError, ArithmeticError):
            raise InputError(f"{self.flag} must be {_KINDS[self.kind]}, not {value!r}.") from None
        if self.choices:
            if value.lower() not in self.choices:
                hint = suggestion(value, self.choices)
                raise InputError(f"{self.flag} cannot be '{value}'. {hint}")
            return value.lower()
        low, high = self.minimum, self.maximum
        if (low is not None and value < low) or (high is not None and value > high):
            allowed = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
            raise InputError(f"{self.flag} must be {allowed}, not {value}.")
        return value


def _converted(value: Any, kind: type) -> Any:
    if (kind is bool) != isinstance(value, bool):
        raise TypeError
    if kind is str:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, str | Real):
            return str(value)
        return ",".join(_converted(item, str) for item in list(value))
    if kind is Fraction:
        if not _FRACTION.fullmatch(text := str(value).replace(" ", "")):
            raise ValueError
        return Fraction(text)
    converted = kind(value)
    if not math.isfinite(converted) or (isinstance(value, Real) and converted != value):
        raise ValueError
    return converted


def option(default: Any, help: str, **details: Any) -> Any:
    """Declare a field. `details` are those of `Declared`.

    Its type is int, float, Fraction, str, bool (off by default), object, a Literal of strings or
    a tuple of one of these, with `| None` if it may be left out.
    """
    return field(default=default, metadata={"declared": Declared(help, **details)})


@dataclass(frozen=True, kw_only=True)
class Options:
    def __post_init__(self) -> None:
        for declared in declarations(type(self)):
            object.__setattr__(self, declared.name, declared.checked(getattr(self, declared.name)))
        for cls in reversed(type(self).__mro__):
            if check := vars(cls).get("check"):
                check(self)

    def check(self) -> None:
        """Refuse options that do not go together. Every base class's check is run as well."""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """From keys spelled as on the command line, or with underscores."""
        names = {declared.key: declared.name for declared in declarations(cls)}
        values = {}
        for typed, value in given.items():
            if (key := typed.rstrip("_").replace("_", "-")) not in names:
                raise InputError(f"There is no option '{typed}'. {suggestion(key, names)}")
            values[names[key]] = value
        return cls(**values)


def declarations(cls: type[Options]) -> tuple[Declared, ...]:
    hints, found = get_type_hints(cls), []
    for item in fields(cls):
        kind = hints[item.name]
        if NoneType in get_args(kind):
            kind = get_args(kind)[0]
        if many := get_origin(kind) is tuple:
            kind = get_args(kind)[0]
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        details = {"kind": str if choices else kind, "many": many, "choices": choices}
        found.append(
            replace(item.metadata["declared"], name=item.name, default=item.default, **details)
        )
    return tuple(found)
