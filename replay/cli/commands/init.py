from pathlib import Path

import click

from replay.cli.options import FILE


@click.command("init")
@click.argument("paths", nargs=-1)
@click.option("--tools", type=FILE, help="Tool schemas, for logs that record none.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default="replay.toml", show_default=True)
@click.option("--force", is_flag=True, help="Overwrite an existing contract.")
def command(paths: tuple[str, ...], tools: Path | None, out: Path, force: bool) -> None:
    """Draft a contract from logs.

    PATHS default to the working directory. `--out -` prints the draft.
    """
    from replay.api.checks import CheckOptions
    from replay.api.contracts import draft_contract
    from replay.contract import Contract
    from replay.errors import ReplayError

    if out.exists() and not force:
        raise ReplayError(f"{out} exists; --force overwrites it, and --out names another file")
    draft = draft_contract(paths or ["."], CheckOptions(contract=Contract(), tools=tools))
    with click.open_file(out, "w", encoding="utf-8") as file:
        file.write(draft)
    if str(out) != "-":
        click.echo(f"Wrote {out}. Check each tool's effect there.", err=True)
