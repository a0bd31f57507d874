"""Run rules over conversations and add up the results."""

from replay.checking.checker import Checked, Checker
from replay.checking.report import CheckReport, Summary

__all__ = ["CheckReport", "Checked", "Checker", "Summary"]
