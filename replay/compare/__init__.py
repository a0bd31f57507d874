"""Set two answers to a turn side by side, and judge a run."""
