"""The options that `test` and `golden review` share."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from replay.cli.options import FILE, Command


def golden_options(command: Command) -> Command:
    """Gives the command `paths`, and one `overrides: Overrides` argument."""

    @click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
    @click.option("--model", help="A litellm name, in place of the contract's model or agent.")
    @click.option("--api-base", metavar="URL", help="The model's endpoint.")
    @click.option("--agent", metavar="MODULE:FUNCTION|URL", help="An agent, in place of the contract's model or agent.")
    @click.option("--prompt", type=FILE, help="A system prompt, in place of the contract's.")
    @click.option("--repeats", type=click.IntRange(1), help="Answers for each turn; one fault in any of them fails.")
    @click.option("--contract", type=FILE, help="The contract.  [default: the replay.toml nearest each golden]")
    @wraps(command)
    def with_overrides(**given: Any) -> Any:
        from replay.api.goldens import Overrides

        overrides = Overrides(**{name: given.pop(name) for name in Overrides.__dataclass_fields__})
        return command(overrides=overrides, **given)

    return with_overrides
