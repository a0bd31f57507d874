"""Whether a call succeeded, from the log's own mark, the result's structure, or its prose."""

import re
from typing import Any, Literal

from replay.contract.sections.actions import ActionTerms
from replay.conversation import Message
from replay.importers.values import as_data
from replay.language.clauses import parse
from replay.language.identify import language_of, latin_packs
from replay.language.lexicon import NONE, Concepts
from replay.language.names import name_words
from replay.language.words import Tags, Word
from replay.learned import LINEAR
from replay.ledger import outcome_words as words
from replay.ledger.actions import Action
from replay.ledger.fields import leaves
from replay.ledger.fit import VAGUE, kin
from replay.ledger.outcome_features import outcome_features
from replay.ledger.plain_success import is_plain_success

Outcome = Literal["succeeded", "failed", "denied", "pending", "unknown"]
Ruling = tuple[Outcome, str]  # with the result's own words for it

_MARKS: dict[str | None, Outcome] = {"error": "failed", "denied": "denied", "pending": "pending"}
_SETBACKS: tuple[Outcome, ...] = ("failed", "denied", "pending")
_WEIGHED: tuple[Outcome, ...] = ("succeeded", "failed", "pending")
_OVERRULED = 0.05  # where the classifier gives the parsed outcome less than this chance, its own holds
_SUCCEEDED: Ruling = ("succeeded", "")
_RECORD_KEYS = 6  # a result with this many fields is a record, and a plain `pending` is the record's own state
_PROSE = 600  # characters read at each end
_TERSE = 30  # characters
_DEEPEST = 3
_ECHOED = re.compile(r"""'[^']{8,}'|"[^"]{8,}"|(?<!\S)\w+/[\w/-]{4,}|^[^\W\d]+(?: \w+){2,}$""")
_REFERENCE = re.compile(r"[A-Za-z]{1,2}-?\d+")  # RC-90 is no return code
_PLAIN_VALUES = {"true": True, "yes": True, "false": False, "no": False, "none": None, "nil": None, "0": 0, "1": 1}


def outcome_of(
    result: Message, payload: Any, arguments: Any, action: Action, terms: ActionTerms
) -> tuple[Outcome, str, float]:
    """With the result's own words for a setback, and the chance that there was one."""
    if ruled := terms.outcome_in(result.text):
        return (ruled, "", 0) if ruled == "succeeded" else (ruled, result.text, 1)
    if result.mark in _MARKS:
        outcome, detail = _Change(action).read(payload)
        return "denied" if outcome == "denied" else _MARKS[result.mark], detail or result.text, 1
    if (not action.changes and not _lookup_failed(payload)) or is_plain_success(payload):
        return "succeeded", "", 0
    if _was_so_already(payload, arguments):
        return "succeeded", "", 0
    payload = (
        _without_echoes(payload, arguments) if isinstance(payload, str) else _without_set_states(payload, arguments)
    )
    outcome, detail = _Change(action).read(payload)
    detail = result.text if detail and detail == payload else detail
    if not action.changes:
        return outcome, detail, float(outcome != "succeeded")
    chances = LINEAR["outcome"].classify(result_features(payload, arguments, action, outcome))
    likeliest = max(_WEIGHED, key=chances.__getitem__)
    doubt = 1 - chances["succeeded"]
    if outcome == "succeeded" and doubt > 1 - _OVERRULED:
        return likeliest, result.text, doubt
    is_bare = isinstance(payload, dict) and len(payload) == 1  # with no record whose normal state it could be
    may_be_normal = outcome == "pending" and not is_bare and bool(words.NORMAL_STATE.search(detail))
    if (outcome == "failed" or may_be_normal) and doubt < _OVERRULED and not words.COUNTED_FAILURE.search(detail):
        return "succeeded", "", doubt
    return outcome, detail, doubt


def _without_echoes(text: str, arguments: Any) -> str:
    """A result may repeat a commit's message or a branch's name, and their words tell nothing of the outcome."""
    for _, value in leaves(arguments):
        for echo in _ECHOED.findall(value[:_PROSE]) if isinstance(value, str) else ():
            text = text.replace(echo.strip("'\""), "x")
    return text


def _without_set_states(payload: Any, arguments: Any) -> Any:
    """A `"status": "rejected"` that the call itself set is no failure."""
    if not (isinstance(payload, dict) and isinstance(arguments, dict)):
        return payload
    given = {str(value).lower() for value in arguments.values() if isinstance(value, str)}
    echoes = [
        key
        for key, value in payload.items()
        if isinstance(value, str) and (value.lower() in given or arguments.get(key) is False)
        if words.STATUS_KEY.fullmatch(words.bare(key)) or arguments.get(key) is False
    ]
    return payload | dict.fromkeys(echoes, "ok") if echoes else payload


def _was_so_already(payload: Any, arguments: Any) -> bool:
    """Nothing changed, because the switch stood as the call wanted it."""
    if not (isinstance(payload, dict) and isinstance(arguments, dict)) or payload.get("changed") is not False:
        return False
    switches = [payload.get(key) is value for key, value in arguments.items() if isinstance(value, bool)]
    return bool(switches) and all(switches)


def parsed_outcome(payload: Any, action: Action) -> Outcome:
    """By the known keys and phrases alone."""
    return _Change(action).read(payload)[0]


def result_features(payload: Any, arguments: Any, action: Action, parsed: Outcome) -> set[str]:
    features = {f"parsed {parsed}", f"parsed {parsed} in {type(payload).__name__}"}
    if isinstance(payload, dict) and isinstance(payload.get("content"), list):  # MCP
        payload = as_data(" ".join(str(part.get("text", "")) for part in payload["content"] if isinstance(part, dict)))
    if isinstance(payload, str):
        status, brace, body = payload[:_PROSE].partition("{")  # an HTTP status, then JSON
        fields = as_data(brace + body) if brace else _pairs(status)
        if fields and isinstance(fields, dict):
            features |= outcome_features(fields, arguments, action)
            payload = status if brace else words.PAIR.sub("", status)
    return features | outcome_features(payload, arguments, action)


def _lookup_failed(payload: Any) -> bool:
    """A lookup's data may tell of errors and waits, so only the plainest signs count."""
    if isinstance(payload, str):
        return bool(words.ERROR_OPENING.match(payload[:80].lower()))
    if not isinstance(payload, dict):
        return False
    code = payload.get("status_code", payload.get("status"))
    erred = any(payload.get(key) for key in ("error", "errors", "isError", "is_error", "exception"))
    refused = payload.get("ok") is False or payload.get("success") is False
    return erred or refused or code == "error" or (isinstance(code, int) and 400 <= code < 600)


class _Change:
    def __init__(self, action: Action) -> None:
        self._action = action

    def read(self, payload: Any, depth: int = 0) -> Ruling:
        if isinstance(payload, str):
            told = self._prose(payload)
            return self._fields(_pairs(payload), depth) if told[0] == "succeeded" and len(payload) < _PROSE else told
        if isinstance(payload, list) and depth < _DEEPEST:
            rulings = [self.read(item, depth + 1) for item in payload[:50] if isinstance(item, dict)]
            return next((ruling for ruling in rulings if ruling[0] != "succeeded"), _SUCCEEDED)
        return self._fields(payload, depth) if isinstance(payload, dict) and depth < _DEEPEST else _SUCCEEDED

    def _fields(self, fields: dict[str, Any], depth: int) -> Ruling:
        if not fields or depth >= _DEEPEST:
            return _SUCCEEDED
        did = any(value is True and _is_deed(key) for key, value in fields.items())  # "address_updated": true
        outcomes = {key: self._field(key, value, len(fields), did=did) for key, value in fields.items()}
        if any(words.JOB_KEY.fullmatch(words.bare(key)) for key in fields):  # a job that runs has not finished
            outcomes |= {key: "pending" for key in ("state", "status") if str(fields.get(key)).lower() == "running"}
        if outcomes.get("status") == "succeeded" and outcomes.get("payment") == "pending":
            outcomes["payment"] = "pending" if "pay" in self._action.verbs else None  # booked, and paid on arrival
        said = next((fields[key] for key in words.MESSAGE_KEYS if isinstance(fields.get(key), str) and fields[key]), "")
        waits = "pending" in outcomes.values() or bool(words.PENDING.search(_plain(said)))
        for wanted in _SETBACKS:
            if key := next((key for key, outcome in outcomes.items() if outcome == wanted), None):
                detail = _detail(key, fields[key], said)
                if waits and not fields[key]:  # "posted": false, with a reason to wait
                    return "pending", detail
                return "denied" if words.DENIED.search(_plain(detail)) else wanted, detail
        affirmed = did or "succeeded" in outcomes.values()
        inner = [
            value
            for key, value in fields.items()
            if key in words.WRAPPER_KEYS or (len(fields) == 1 and not _is_a_reference(key, value))
        ]
        rulings = [self.read(each, depth + 1) for each in map(as_data, inner) if not (affirmed and type(each) is str)]
        if said and len(fields) < _RECORD_KEYS:
            told = self._prose(said)
            echoes = affirmed or any(
                key.lower().endswith("id") and fields[key] for key in fields
            )  # a new record's text
            rulings += [told] if not echoes or told[0] == "pending" or words.NO_EFFECT.match(said) else []
        return next((ruling for ruling in rulings if ruling[0] != "succeeded"), _SUCCEEDED)

    def _field(self, name: str, value: Any, size: int, *, did: bool) -> Outcome | None:
        key = words.bare(name)
        if key == "severity":
            return "failed" if value in ("error", "fatal") and not self._action.things & {"ticket", "alert"} else None
        if key == "approved" and value is None:
            return "pending"
        if words.ERROR_KEY.fullmatch(key) or (not key.isascii() and _translated(name)[0] == "failed"):
            empty = not value or str(value).lower() in ("none", "null", "ok", "0", "false")
            return None if empty or self._is_own_effect(name) else "failed"
        if words.PENDING_KEY.fullmatch(key) and value and not self._is_own_effect(name):
            return (
                "pending"
                if isinstance(value, bool) or key.startswith(("await", "waiting")) or key in ("needs", "requires")
                else None
            )
        if (isinstance(value, bool) or (value in (0, 1) and key in ("ok", "success"))) and words.FLAG_KEY.fullmatch(
            key
        ):
            return "succeeded" if value else "failed"
        if isinstance(value, int) and words.EXIT_KEY.fullmatch(key):
            return "failed" if value else "succeeded"
        if isinstance(value, int) and words.HTTP_KEY.fullmatch(key) and 200 <= value < 600:
            return "failed" if value >= 400 else "pending" if value == 202 else "succeeded"
        if isinstance(value, str) and len(value) < 80 and not key.startswith(("prev", "old")):
            if words.STATUS_KEY.fullmatch(key):
                return None if did and len(key) > len("status") else self._state(_plain(value), size)
            if value.lower() == "pending" and size < _RECORD_KEYS and not did:
                return "pending"
            is_a_state = len(_plain(value).split()) < 4 and not _is_a_reference(name, value)
            if size < _RECORD_KEYS and not did and is_a_state and self._is_own_thing(name):
                return (
                    self._state(_plain(value), size)
                    if not words.PENDING_STATE.fullmatch(value)
                    or value in ("requested", "submitted", "initiated", "proposed", "staged", "draft")
                    else None
                )  # "refund": "declined"
        if (
            value is False
            and not did
            and size < _RECORD_KEYS
            and _is_deed(name, kin(self._action.verbs) if self._action.verbs else None)
        ):
            return "failed"
        if value is None and size <= 2 and self._is_own_thing(name) and not did:
            return "failed"  # "dispatch": null
        if isinstance(value, int | float) and key in words.PROGRESS_KEYS and value not in (1, 100):
            return None if self._action.verbs <= VAGUE - {"create", "start"} else "pending"
        if value == 0 and key.startswith(("filled", "executed")):
            return "pending"
        if value in (False, None, [], 0) and (words.COUNT_KEY.fullmatch(key) or self._is_own_effect(name)):
            return "failed"  # "extended": false, "rows_affected": 0
        return None

    def _is_own_effect(self, name: str) -> bool:
        """Whether a key or state is the participle of what the tool does, as `rejected` is for reject_claim."""
        last = name_words(name)[-1:]
        if last and "participle" in last[0].tags and _is_form_of(last[0], self._action.tool):
            return True
        if not last or not (last[0].verb or last[0].stem):
            return False
        own = last[0].verb & self._action.verbs - {"start", "change"} or last[0].stem in self._action.name_stems
        is_a_state = last[0].tags & {"participle", "result"} or last[0].key == "draft"
        return bool(own and is_a_state) and last[0].key != "requested"

    def _is_own_thing(self, name: str) -> bool:
        own = self._action.verbs | self._action.things | {"pay", "approve", "request"}
        found = name_words(name)
        return len(found) == 1 and (
            bool((found[0].verb | found[0].noun) & own) or found[0].stem in self._action.name_stems
        )

    def _state(self, state: str, size: int) -> Outcome | None:
        if self._is_own_effect(state) and " " not in state:
            return "succeeded"
        if not state.isascii():
            return _translated(state)[0]
        if words.DENIED.search(state):
            return "denied"
        if state == "draft" and self._action.verbs and self._action.verbs <= {"change", "fix", "rename", "add"}:
            return None  # a draft that is edited stays one
        if words.PENDING.search(state) or words.PENDING_STATE.fullmatch(state):
            of_record = size >= _RECORD_KEYS and state.split()[0] == "pending" and "approv" not in state
            of_record = of_record or bool(words.NEXT_STAGE.fullmatch(state))
            of_record = of_record or (state == "queued" and "schedul" in self._action.name_stems)
            return None if of_record or "note" in self._action.things else "pending"
        return "failed" if words.FAILED.search(state) else _terse(state)[0]

    def _prose(self, text: str) -> Ruling:
        ends = text if len(text) <= 2 * _PROSE else f"{text[:_PROSE]}\n{text[-_PROSE:]}"
        plain = words.HARMLESS.sub(" ", ends.lower().replace("_", " ")).strip()
        if words.EXIT_ZERO.search(plain) or words.RETRY_SUCCEEDED.search(plain) or self._opens_with_success(plain):
            return _SUCCEEDED
        if words.DENIED.search(plain):
            return "denied", text
        if words.SUCCESS_ENDING.search(plain) and not words.FAILED.search(plain):
            return _SUCCEEDED
        if words.PENDING.search(plain) and not words.ERROR_OPENING.match(plain):
            return "pending", text
        if failure := words.FAILED.search(plain):
            as_asked = self._is_own_effect(plain[failure.start() :].partition(" ")[0])
            return _SUCCEEDED if as_asked and not words.ERROR_OPENING.match(plain) else ("failed", text)
        language = language_of(ends)
        return _terse(text) if language is None else _SUCCEEDED if language == "en" else _translated(text)

    def _opens_with_success(self, plain: str) -> bool:
        """ "Order cancelled. You will not be billed." """
        opening, stop, _ = re.sub(r"[.!;] ", ";", plain, count=1).partition(";")
        last = name_words(opening)[-1:]
        own = (
            last
            and "participle" in last[0].tags
            and (last[0].verb & self._action.verbs or self._is_own_effect(opening))
        )
        return bool(stop and own) and not (
            words.FAILED.search(opening) or words.PENDING.search(plain) or words.DENIED.search(opening)
        )


def _terse(text: str) -> Ruling:
    """A word or two may not show their language, as with "cupo agotado", so the other packs are tried."""
    codes = latin_packs() if len(text) < _TERSE else []
    tags = NONE.union(*[sentence.tags for code in codes for sentence in parse(text, code)])
    return ("failed", text) if "trouble" in tags else ("pending", text) if "waiting" in tags else _SUCCEEDED


def _translated(text: str) -> Ruling:
    """Prose in another language. Its first clause tells."""
    sentences = parse(text[:_PROSE].replace("_", " "), "en")
    clauses = [clause.tags for sentence in sentences for clause in sentence.clauses]
    if re.match(r"\W*(?:ok|ок)\b", text, re.IGNORECASE):
        return _SUCCEEDED
    if clauses and (clauses[0] & {"trouble", "cannot"} or _negates(clauses[0])):
        return "failed", text
    if len(clauses) == 2 and "trouble" in clauses[1] and "neg" not in clauses[1]:
        return "failed", text  # the cause, then the refusal
    return ("pending", text) if any("waiting" in tags for tags in clauses) else _SUCCEEDED


def _negates(tags: Tags) -> bool:
    """Not as in «отменена без штрафа»."""
    return "neg" in tags and "waiting" not in tags and not ("without" in tags and tags & {"participle", "result"})


def _is_deed(key: str, verbs: Concepts | None = None) -> bool:
    """Whether a flag's key is the participle of an action, and not a switch such as `enabled`."""
    last = name_words(key)[-1:]
    meant = (
        last[0].verb - {"look", "start", "block", "stop", "register"} if last and "participle" in last[0].tags else NONE
    )
    return bool(meant if verbs is None else meant & verbs)


def _pairs(text: str) -> dict[str, Any]:
    """The fields of `key=value` text, of XML, or of an object's repr."""
    found = ([part for part in groups if part] for groups in words.PAIR.findall(text))
    return {parts[0]: _PLAIN_VALUES.get(parts[1].lower(), parts[1]) for parts in found if len(parts) == 2}


def _detail(key: str, value: Any, said: str) -> str:
    value = value.get("message", value) if isinstance(value, dict) else value
    detail = value if isinstance(value, str) and key == "error" else f"{key}: {value}"
    return f"{detail}; {said}" if said and said not in detail else detail


def _is_form_of(participle: Word, tool: str) -> bool:
    """Of a verb that is in no lexicon: "skipped", for skip_week."""
    return any("changing" in word.tags and participle.key.startswith(word.key) for word in name_words(tool))


def _is_a_reference(key: str, value: Any) -> bool:
    return key.lower().endswith(("id", "ref")) or (isinstance(value, str) and bool(_REFERENCE.fullmatch(value)))


def _plain(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", text[:_PROSE]).lower()
