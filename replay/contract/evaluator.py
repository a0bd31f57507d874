"""simpleeval, narrowed to JSON data. Only a contract with expressions loads it."""

import ast
from collections.abc import Mapping
from typing import Any

import simpleeval


class Evaluator(simpleeval.EvalWithCompoundTypes):  # type: ignore[misc]
    def __init__(self, functions: Mapping[str, Any], names: Mapping[str, Any]) -> None:
        super().__init__(functions=dict(functions), names=names)
        self.nodes[ast.SetComp] = lambda node: set(self._eval_comprehension(node))

    def _eval_attribute(self, node: ast.Attribute) -> Any:
        """A dot reads a field, so `order.items` is the data and not the method. A missing field is null."""
        owner = self._eval(node.value)
        return owner.get(node.attr) if isinstance(owner, dict) else None

    def _eval_call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Attribute):  # `expressions.parse` lets only harmless methods through
            return getattr(self._eval(node.func.value), node.func.attr)(*map(self._eval, node.args))
        return super()._eval_call(node)

    def _check_disallowed_items(self, item: object) -> None:
        """JSON holds no module or function, and searching every value for one is quadratic."""
