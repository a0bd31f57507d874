"""Find contradictions in test data, with no model. docs/linting.md lists the rules."""

from replay.scenarios.lint.linter import lint_goldens, lint_scenarios
from replay.scenarios.lint.scenario import Scenario

__all__ = ["Scenario", "lint_goldens", "lint_scenarios"]
