"""Packages in which each module is one item: rules, commands, contract sections, tables."""

import pkgutil
from importlib import import_module


def module_names(package: str) -> list[str]:
    """The package's public modules, without importing them."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))
