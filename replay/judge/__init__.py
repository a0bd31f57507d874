"""The advisory judge: a model's opinion on what code cannot decide. Its verdicts never decide a gate."""
