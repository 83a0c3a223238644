"""Arithmetic and conditions on columns. A formula is evaluated by `simpleeval`, never by Python itself."""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.table import Column, Table
from engine.wording import listed, quoted

_LONGEST = 20_000
_WORDS = {"and", "or", "not", "if", "else"}
_CONSTANTS = {"pi": np.pi, "true": 1.0, "false": 0.0}
_HINT = "Use column names (in `backticks` if need be), numbers, + - * / ^, comparisons, and, or, not, "


def _truth(holds: Any, *operands: Any) -> Array:
    """1 or 0, but missing where an operand is: a failed run neither exceeds a limit nor stays below it."""
    return np.where(reduce(np.logical_or, map(np.isnan, operands)), np.nan, holds)


def _where(condition: Any, then: Any, otherwise: Any) -> Array:
    return _truth(np.where(condition != 0, then, otherwise), condition)


def _both(a: Any, b: Any) -> Array:
    return np.where((a == 0) | (b == 0), 0.0, _truth(1.0, a, b))


def _negation(a: Any) -> Array:
    return _truth(a == 0, a)


def _of_one(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Limit a function to one argument. A second must not reach NumPy, which would write the result into it."""
    return lambda values: function(values)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _of_one(getattr(np, name)) for name in ("abs", "sqrt", "exp", "log", "log10", "sin", "cos", "tan", "sign")
    },
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "where": _where,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Mod: np.mod,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: _negation,
    ast.And: _both,
    ast.Or: lambda a, b: _negation(_both(_negation(a), _negation(b))),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class _Evaluator(SimpleEval):
    """An evaluator of whole columns at once, with no attributes, subscripts or unbounded integers."""

    nodes: dict[type, Callable[[Any], Any]]

    def __init__(self, names: Callable[[ast.Name], Any]) -> None:
        super().__init__(_OPERATORS, FUNCTIONS, names)
        self.nodes = {node: self.nodes[node] for node in (ast.Expr, ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)} | {
            ast.Constant: lambda node: node.value if isinstance(node.value, str) else np.float64(node.value),
            ast.BoolOp: lambda node: reduce(_OPERATORS[type(node.op)], map(self._eval, node.values)),
            ast.IfExp: lambda node: _where(*map(self._eval, (node.test, node.body, node.orelse))),
            ast.Compare: self._compare,
        }

    def _compare(self, node: ast.Compare) -> Array:
        terms = [self._eval(term) for term in (node.left, *node.comparators)]
        results = []
        for relation, left, right in zip(node.ops, terms, terms[1:], strict=False):
            if isinstance(relation, ast.Eq | ast.NotEq):
                left, right = _codes(*((right, left) if isinstance(right, Column) else (left, right)))
            results.append(_truth(_OPERATORS[type(relation)](left, right), left, right))
        return reduce(_both, results)


def _codes(category: Any, level: Any) -> tuple[Any, Any]:
    """A category and the name of a level, as numbers."""
    if not isinstance(category, Column):
        return category, level
    names = [name.casefold() for name in category.levels]
    wanted = level.strip().casefold() if isinstance(level, str) else f"{level:g}"
    if wanted not in names:
        raise InputError(f"{quoted(category.name)} is never {quoted(wanted)}. It is one of {listed(category.levels)}.")
    return category.values, names.index(wanted)


def evaluate(formula: str, table: Table) -> Array:
    """Evaluate a formula for each run.

    A condition gives 1 or 0; where a value that it needs is missing, so is the result.
    """
    return with_columns(formula, table)[0]


def with_columns(formula: str, table: Table) -> tuple[Array, list[str]]:
    """Evaluate a formula, and name the columns that it reads."""
    if len(formula) > _LONGEST or not formula.strip():
        raise InputError(f"A formula needs between 1 and {_LONGEST:,} characters.")
    (text, columns), read = _with_plain_names(formula, table), {}

    def look_up(node: ast.Name) -> Any:
        if node.id.lower() in _CONSTANTS:
            return _CONSTANTS[node.id.lower()]
        column = read[node.id] = columns.get(node.id) or table[node.id]
        return column if column.levels else np.where(np.isfinite(column.values), column.values, np.nan)

    try:
        with np.errstate(all="ignore"):
            result = _Evaluator(look_up).eval(formula, ast.parse(text.strip(), mode="eval").body)
        names = list(dict.fromkeys(column.name for column in read.values()))
        return np.array(np.broadcast_to(np.add(result, 0.0), table.runs), float), names
    except InputError as error:
        raise InputError(f"In the formula {quoted(formula)}: {error}") from error
    except (
        InvalidExpression,
        SyntaxError,
        TypeError,
        ValueError,
        KeyError,
        OverflowError,
        RecursionError,
        MemoryError,
    ) as error:
        raise InputError(
            f"Cannot work out the formula {quoted(formula)}. {_HINT}and the functions {listed(FUNCTIONS, 20)}. "
            "Compare a category with == 'its name'."
        ) from error


def meeting(condition: str, table: Table) -> Array:
    """Whether each run is known to meet a condition."""
    values = evaluate(condition, table)
    if not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise InputError(f"The filter {quoted(condition)} is not a condition. Compare something, as in load >= 10.")
    return values == 1


def with_names(formula: str, table: Table, name_of: Callable[[str], str]) -> str:
    """Write a formula with other names for the table's columns."""

    def substitute(match: re.Match[str]) -> str:
        if match.lastgroup is None or (name := name_of(match[match.lastgroup])) == match[match.lastgroup]:
            return match[0]
        return name if name.isidentifier() and name not in _WORDS else f"`{name}`"

    return re.sub(_tokens(formula, table), substitute, formula)


def _tokens(formula: str, table: Table) -> str:
    """Make a pattern for the columns' names, however odd they are, and for texts and unusual operators."""
    known = (name for column in table.columns for name in (column.name, column.heading) if name and name in formula)
    present = [name for name in known if name not in _WORDS and re.search(r"[^\W\d]", name)]
    names = "|".join(map(re.escape, sorted(present, key=len, reverse=True))) or "(?!)"
    return rf"""`(?P<marked>[^`]+)`|(?<![\w.])(?P<bare>{names})(?![\w.(])|'[^']*'|"[^"]*"|[\^−×]"""


def _with_plain_names(formula: str, table: Table) -> tuple[str, dict[str, Column]]:
    """Put an identifier in place of each column's name."""
    columns: dict[str, Column] = {}

    def substitute(match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return {"^": "**", "−": "-", "×": "*"}.get(match[0], match[0])
        key = f"_column{len(columns)}"
        columns[key] = table[match[match.lastgroup]]
        return f" {key} "

    return re.sub(_tokens(formula, table), substitute, formula), columns
