"""The command line. Each module in `commands` defines `command`, and imports what is slow only when it runs."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from replay.collector import collect_rarely
from replay.discovery import module_names
from replay.errors import ReplayError
from replay.text import one_line, printable

_COMMANDS = "replay.cli.commands"
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return module_names(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{_COMMANDS}.{cmd_name}").command if cmd_name in self.list_commands(ctx) else None

    def invoke(self, ctx: click.Context) -> Any:
        """No failure may exit 1, which means that a fault was found."""
        collect_rarely()
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            click.echo("replay: interrupted", err=True)
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except Exception as error:
            expected = isinstance(error, ReplayError | OSError)
            if not expected and os.environ.get("REPLAY_DEBUG"):
                raise
            cause = str(error) if expected else f"internal error, {error!r}; REPLAY_DEBUG=1 shows where"
            click.echo(f"replay: {printable(one_line(cause, 1000))}", err=True)
        raise click.exceptions.Exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="saiddone", prog_name="replay")
def main() -> None:
    """Check what an assistant said against what it did, and replay its logs against new models and prompts.

    Exit status: 0 pass, 1 fail, 2 inconclusive or a usage error. Start with `replay demo`.
    """
