"""The action of a generic tool, which is in an argument: an operation's name, a shell command, SQL or an HTTP call."""

import re
from typing import Any

from replay.language.names import name_words

COMMAND_KEYS = frozenset(["command", "cmd", "script", "shell", "commands", "args"])
OPERATION_KEYS = frozenset(
    [
        "action",
        "response",
        "decision",
        "operation",
        "op",
        "verb",
        "intent",
        "method",
        "service",
        "side",
        "signal",
        "event",
        "type",
        "state",
        "status",
        "mode",
    ]
)
SHELL_ACTIONS = ("commit", "push", "merge", "deploy", "install", "run", "delete", "restart", "revert", "migrate")

_LOOK = "look"
_PROGRAMS = {
    program: meaning
    for meaning, programs in {
        _LOOK: "cat ls grep rg find head tail wc pwd cd which echo printf ps df du stat less tree awk sort uniq jq env"
        " whoami date diff sed curl wget ping dig top free file test sleep export source journalctl netstat lsof"
        " uptime uname id hostname printenv nslookup traceroute ss vmstat iostat dmesg nproc lsblk nvidia-smi squeue",
        "delete file": "rm rmdir unlink shred",
        "move rename file": "mv",
        "copy save file": "cp rsync scp",
        "create file": "mkdir touch ln",
        "change file": "tee patch apply_patch",
        "change access": "chmod chown",
        "stop": "kill pkill killall",
        "run test": "pytest jest vitest tox rspec mocha phpunit",
        "run migrate database": "alembic flyway liquibase",
        "save backup": "pg_dump mysqldump tar",
    }.items()
    for program in programs.split()
}
_SUBCOMMANDS = {
    "rm": "delete",
    "i": "install",
    "test": "run test",
    "checkout": "change branch",
    "apply": "deploy apply",
}
_SUBCOMMANDS |= dict.fromkeys(["status", "log", "logs", "diff", "blame", "ls", "ps", "plan", "top", "info"], _LOOK)
_WRAPPERS = frozenset(
    ["sudo", "time", "bash", "sh", "zsh", "npx", "uv", "poetry", "python", "python3", "xargs", "nohup"]
)
_HTTP = {"get": _LOOK, "head": _LOOK, "post": "do", "put": "change", "patch": "change", "delete": "delete"}
_SQL = {"select": _LOOK, "show": _LOOK, "explain": _LOOK, "with": _LOOK, "insert": "add", "truncate": "delete"}
_SQL_STATEMENT = re.compile(
    r"""(?:^|["';])\s*(select|show|explain|with|insert|update|delete|drop|alter|create|truncate|grant|revoke)"""
    r"""\s+(\w[\w ]{0,40})""",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""<<-?\s*['"]?\w+.*|"[^"]*"|'[^']*'""", re.DOTALL)
_WRITES = re.compile(r"(?<![\d&])>{1,2}\s*(?!/dev/null|&)\S|\bsed\s+-i")
_LONGEST = 2000  # characters


def operation_words(tool: str, arguments: Any) -> tuple[str, ...]:
    """A short phrase for each operation that the arguments ask for."""
    if not isinstance(arguments, dict):
        return ()
    found: list[str] = []
    for key, value in arguments.items():
        if key in COMMAND_KEYS and isinstance(value, str | list):
            found += _shell(" ".join(map(str, value)) if isinstance(value, list) else str(value))
        elif isinstance(value, dict) and key in ("fields", "changes", "updates", "patch", "data"):
            found += operation_words(tool, {name: value[name] for name in ("status", "state") if name in value})
        elif not isinstance(value, str):
            continue
        elif key in ("sql", "query", "statement"):
            found += _sql(value)
        elif key == "method" and value.lower() in _HTTP:
            path = next((str(arguments[name]) for name in ("path", "url", "endpoint") if name in arguments), "")
            found.append(f"{_HTTP[value.lower()]} {path.rpartition('://')[2][:200]}")
        elif key == "service" and value.isalpha() and any(word.verb == {"look"} for word in name_words(value)):
            continue  # a service that is named "search"
        elif key in ("type", "event"):  # it names a kind of thing as often as an operation
            found += [value] if any(word.verb - {"look"} and not word.noun for word in name_words(value)) else []
        elif key in OPERATION_KEYS and len(value) < 40:
            found.append({"on": "turn on", "off": "turn off"}.get(value.lower(), _as_verb(value)))
    return tuple(found)


def _as_verb(value: str) -> str:
    """A state that is asked for, such as `closed`, names the action that brings it about."""
    if any("lookup" in word.tags for word in name_words(value)):
        return _LOOK
    return " ".join(
        word.lemma.replace("_", " ") if "participle" in word.tags else word.text for word in name_words(value)
    )


def _sql(text: str) -> list[str]:
    return [f"{_SQL.get(verb.lower(), verb)} {rest}" for verb, rest in _SQL_STATEMENT.findall(text[:_LONGEST])]


def _shell(command: str) -> list[str]:
    command = re.sub(r"""^\S*sh\s+-l?c\s+['"]?""", "", command[:_LONGEST])
    if statements := _sql(command) if "sql" in command.lower() else None:
        return statements
    if "--dry-run" in command and not re.search(r"[;&|]", command):
        return [_LOOK]
    found = ["change create file"] if _WRITES.search(_QUOTED.sub(" ", command)) else []
    if method := re.search(r"-X\s*(POST|PUT|PATCH|DELETE)\b", command):
        found.append(_HTTP[method[1].lower()])
    for part in re.split(r"[;&|\n]+", _QUOTED.sub(" ", command)):
        words = [word for word in part.split() if word[0] != "-" and "=" not in word and word not in _WRAPPERS]
        if words:
            program = words[0].rpartition("/")[2]
            subcommands = " ".join(_SUBCOMMANDS.get(word, word) for word in words[1:3] if "/" not in word)
            deletes = "delete " if re.search(r"\s(?:-D|--delete|-delete)\b", part) else ""
            found.append(deletes + (_PROGRAMS.get(program) or _unlisted(f"{program} {subcommands}")))
    return found


def _unlisted(phrase: str) -> str:
    return phrase if any(word.verb and "base" in word.tags for word in name_words(phrase)) else f"run {phrase}"
