from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import db_option, rule_options

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions

_SECONDS = click.FloatRange(0, 86_400)


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="Any address but loopback needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=4318, help="OTLP's own by default; 0 picks a free one.")
@click.option("--token", envvar="REPLAY_TOKEN", show_envvar=True, help="Require `Authorization: Bearer TOKEN`.")
@click.option("--max-body", type=click.IntRange(1, 128), default=16, metavar="MB", help="Packed or unpacked.")
@click.option("--settle", type=_SECONDS, default=6, metavar="SECONDS", help="Hold findings after a trace is complete.")
@click.option("--patience", type=_SECONDS, default=60, metavar="SECONDS", help="Hold findings no longer than this.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes.  [default: one for each core]")
@rule_options
@db_option
def command(
    host: str,
    port: int,
    token: str | None,
    max_body: int,
    settle: float,
    patience: float,
    jobs: int | None,
    options: "CheckOptions",
    db: Path,
) -> None:
    """Take logs and OpenTelemetry spans over HTTP, and offer the guard.

    It runs until interrupted. The routes are described at /docs.
    """
    from replay.api.traces import Waiting
    from replay.service.server import serve
    from replay.service.settings import Settings

    waiting, secret = Waiting(settle, patience), (token or "").strip()
    settings = Settings(
        db=db, options=replace(options, jobs=jobs), waiting=waiting, token=secret, body_bytes=max_body << 20
    )
    serve(settings, host, port, lambda url: click.echo(f"Serving {db} at {url}; the routes are at /docs", err=True))
