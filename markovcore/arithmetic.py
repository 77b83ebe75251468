"""Integer arithmetic in one variable, `i`. Expressions are parsed and walked, never run."""

import ast
import operator
import re
from collections.abc import Callable, Iterable

from markovcore.errors import InputError

MAX_LENGTH = 80
MAX_BITS = 12_000

_ALLOWED = "Use whole numbers, i, brackets and + - * // % ^, as in 2*i+1."


def evaluate(expression: str, values: Iterable[int]) -> list[int]:
    """The value of `expression` at each of the `values` of i."""
    if len(expression) > MAX_LENGTH:
        raise InputError(f"Move '{expression[:20]}…' is too long. Use {MAX_LENGTH} characters.")
    try:
        tree = _parse(expression)
        return [_value(tree, i) for i in values]
    except SyntaxError:
        raise InputError(f"Move '{expression}' is not integer arithmetic. {_ALLOWED}") from None
    except ZeroDivisionError:
        raise InputError(f"Move '{expression}' divides by zero. Squares start at i = 0.") from None
    except ArithmeticError as fault:
        raise InputError(f"Move '{expression}' {fault}") from None


def _parse(expression: str) -> ast.expr:
    source = expression.strip().replace("^", "**").replace("−", "-").replace("²", "**2")
    if not re.fullmatch(r"[0-9i+\-*/%() ]+", source):
        raise SyntaxError
    # On paper, 2i and i(i+1) are products.
    return ast.parse(re.sub(r"(?<=[0-9i)]) *(?=[i(])", "*", source), mode="eval").body


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("has a negative power, which is not whole. Use powers of 0 or more.")
    if abs(base) > 1 and base.bit_length() * exponent > MAX_BITS:
        raise ArithmeticError("is too large to work out. Use a smaller power.")
    return int(base**exponent)


_OPERATORS: dict[type[ast.AST], Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def _value(node: ast.expr, i: int) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id="i"):
            return i
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand, i))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, i), _value(right, i))
    raise SyntaxError
