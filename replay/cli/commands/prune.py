from pathlib import Path

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import print_json, print_lines


@click.command("prune")
@click.option("--older-than", metavar="AGE", help="What ended before this age (12h, 30d, 8w) or date (2026-01-31).")
@click.option("--conversation", "keys", multiple=True, metavar="ID", help="As `replay list` names it; repeatable.")
@click.option("--dry-run", is_flag=True, help="Count, and delete nothing.")
@click.option("--compact", "compact_only", is_flag=True, help="Only finish a prune that was interrupted.")
@db_option
@format_option()
def command(
    older_than: str | None, keys: tuple[str, ...], dry_run: bool, compact_only: bool, db: Path, output: str
) -> None:
    """Delete stored conversations by age or id, for good.

    Their findings, labels, spans, replayed turns, cached replies and search entries go too, and the file is rewritten.
    """
    if (older_than is not None or bool(keys)) == compact_only or (compact_only and dry_run):
        raise click.UsageError("say what to delete with --older-than or --conversation, or give --compact alone")
    from replay.api.pruning import Store, compact, cutoff, prune

    before = None if older_than is None else cutoff(older_than)
    with Store(db, create=False) as store:
        deleted = prune(store, keys, before, dry_run=dry_run)
        if compact_only:
            compact(store)
    if output == "json":
        print_json({"dry_run": dry_run, "deleted": deleted})
    elif lines := [f"{number:>9,}  {name.replace('_', ' ')}" for name, number in deleted.items() if number]:
        print_lines([f"{'Would delete' if dry_run else 'Deleted'} from {db}:", *lines])
    else:
        print_lines([f"{db}: {'compacted' if compact_only else 'nothing to delete'}"])
