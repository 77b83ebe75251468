"""Refusals of input past the limits, made from headers before anything is allocated."""

from markovcore import limits
from markovcore.errors import InputError


def check_bytes(count: int) -> None:
    _check(count, limits.MAX_FILE_BYTES, "bytes of data")


def check_states(count: int) -> None:
    _check(count, limits.MAX_STATES, "states")


def check_links(count: int) -> None:
    _check(count, limits.MAX_LINKS, "links")


def check_cells(count: int) -> None:
    _check(count, limits.MAX_LINKS, "cells")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is over the limit of {limit:,}. Use a smaller chain.")
