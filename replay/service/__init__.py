"""The always-on form: checks, storage, OTLP and the guard over HTTP."""
