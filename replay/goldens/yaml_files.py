"""Read and write the YAML of goldens and their responses."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from replay.errors import ReplayError
from replay.files import read_text

T = TypeVar("T")

_DEEPEST = 100


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Text of several lines stays several lines, so that a diff shows the one that changed."""
        has_odd_break = any(character in data for character in "\x85\u2028\u2029")
        style = '"' if has_odd_break else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


class _Loader(yaml.CSafeLoader):
    """A date stays the text that it was written as, since JSON has no dates."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would let a repeated key silently replace the first, and a bad merge in git leaves such keys."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Dumper.add_representer(str, _Dumper.represent_str)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def dump(data: Any, *, flow: bool = False) -> str:
    plain = msgspec.to_builtins(data)
    return yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30, default_flow_style=flow)


def load(path: Path, shape: type[T]) -> tuple[T, yaml.Node]:
    """The content, and its tree of nodes, which know their lines."""
    text = read_text(path)
    try:
        _refuse_unbounded(text, path)
        loader = _Loader(text)
        if (root := loader.get_single_node()) is None:
            raise ReplayError(f"{path}: the file is empty")
        return msgspec.convert(loader.construct_document(root), shape), root
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ReplayError(f"{path}:{line}: {error.problem}; not valid YAML") from error
    except (yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
        raise ReplayError(f"{path}: {error}") from error


def child(mapping: Any, key: str) -> tuple[yaml.Node, yaml.Node]:
    """The nodes of a key and of its value."""
    return next((name, value) for name, value in mapping.value if name.value == key)


def _refuse_unbounded(text: str, path: Path) -> None:
    """Aliases let a small file grow without limit, and deep nesting overflows the parser's stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST:
            cause = f"nested over {_DEEPEST} deep" if depth > _DEEPEST else "aliases are not read; quote a leading *"
            raise ReplayError(f"{path}:{event.start_mark.line + 1 if event.start_mark else 1}: {cause}")
