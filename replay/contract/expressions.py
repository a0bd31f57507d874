"""The expression language of contracts: simpleeval's subset of Python, over JSON data and nothing else."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from replay.errors import UnknownNameError

Scope = Mapping[str, Any]

CONTEXT_NAMES = frozenset({"user", "calls", "metadata", "tags"})
REPLY_NAMES = CONTEXT_NAMES | {"output", "text"}
REQUEST_NAMES = CONTEXT_NAMES | {"tool", "args"}  # what is known before a call runs
RESULT_NAMES = frozenset({"result", "outcome"})

_CONSTANTS = {"true": True, "false": False, "null": None}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (abs, all, any, len, max, min, round, sorted, sum)},
    **{kind.__name__: kind for kind in (float, int, list, set, str)},
    "is_list": lambda value: isinstance(value, list),
    "is_number": lambda value: isinstance(value, int | float) and not isinstance(value, bool),
    "is_object": lambda value: isinstance(value, dict),
    "is_text": lambda value: isinstance(value, str),
    "matches": lambda text, pattern: re.search(pattern, text) is not None,
}
# Methods that neither change their object nor make a much larger one.
_METHODS = frozenset({"lower", "upper", "strip", "split", "startswith", "endswith", "count"})
_METHODS |= {"get", "keys", "values", "items"}
_REFUSED = (ast.Pow, ast.LShift, ast.RShift, ast.JoinedStr, ast.Lambda, ast.NamedExpr, ast.Starred, ast.Await)


class UndecidableError(Exception):
    """The data does not fit the expression: a field is missing, say, or of another type."""


@cache
def parse(source: str) -> ast.expr:
    try:
        tree = ast.parse(f"(\n{source}\n)", mode="eval").body  # the brackets let it span lines
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"cannot read {source!r}: {getattr(error, 'msg', 'too deeply nested')}") from error
    if isinstance(tree, ast.Tuple):
        raise ValueError(f"{source!r} is not a condition")
    for node in ast.walk(tree):
        if isinstance(node, _REFUSED):
            raise ValueError(f"{source!r} uses {type(node).__name__}, which expressions do not have")
        if isinstance(node, ast.Call):
            _check_call(node.func)
            _check_pattern(node)
    return tree


def validate(source: str, known: Iterable[str]) -> None:
    """Raises ValueError for what could never be evaluated, so that a typo shows when the contract is read."""
    if unknown := names_in(source).difference(known):
        raise ValueError(f"{source!r}: {UnknownNameError('name', min(unknown), known)}")


@cache
def names_in(source: str) -> frozenset[str]:
    """The names that the scope must give."""
    names = [node for node in ast.walk(parse(source)) if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return frozenset(node.id for node in names).difference(bound, _FUNCTIONS, _CONSTANTS)


def evaluate(source: str, scope: Scope) -> Any:
    try:
        return _evaluator(scope).eval(source, parse(source))
    except Exception as error:  # whatever Python raises for an operator or function on the wrong kind of value
        missing = [path for path, value in fields_read(source, scope).items() if value is None]
        raise UndecidableError(f"{missing[0]} is missing" if missing else str(error)) from error


def fields_read(source: str, scope: Scope) -> dict[str, Any]:
    """The dotted paths that the expression reads from the scope, with their values."""
    evaluator = _evaluator(scope)
    paths = ((ast.unparse(node), node) for node in _paths(parse(source)))
    return {path: evaluator.eval(path, node) for path, node in paths if path.partition(".")[0] in scope}


def _evaluator(scope: Scope) -> Any:
    from replay.contract.evaluator import Evaluator

    return Evaluator(_FUNCTIONS, {**_CONSTANTS, **scope})


def _paths(node: ast.AST) -> Iterator[ast.AST]:
    root = node
    while isinstance(root, ast.Attribute):
        root = root.value
    if isinstance(root, ast.Name):
        yield node
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        for part in (node.func.value, *node.args):
            yield from _paths(part)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _paths(child)


def _check_call(callee: ast.expr) -> None:
    if isinstance(callee, ast.Attribute):
        if callee.attr not in _METHODS:
            raise ValueError(str(UnknownNameError("method", callee.attr, _METHODS)))
    elif (name := ast.unparse(callee)) not in _FUNCTIONS:
        raise ValueError(str(UnknownNameError("function", name, _FUNCTIONS)))


def _check_pattern(call: ast.Call) -> None:
    match call:
        case ast.Call(func=ast.Name(id="matches"), args=[_, ast.Constant(value=str(pattern))]):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
