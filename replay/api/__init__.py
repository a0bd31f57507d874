"""The Python API. The command line, the TUI and the service all go through it.

Each module is imported on its own, so that a check does not load the engine or the store:

    from replay.api.checks import check
"""
