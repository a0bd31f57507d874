"""One module for each top-level key of `replay.toml`. Each defines `SECTION`."""
