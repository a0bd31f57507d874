"""Measure a shown value, for the forests that weigh it."""

import re
from functools import lru_cache

from replay.language.benefits import benefits_in
from replay.language.folding import fold
from replay.language.sentences import sentences
from replay.learned import LINEAR, Signs
from replay.ledger.fields import leaves, own_fields, spelt_out
from replay.ledger.secrecy.features import audience_features
from replay.ledger.secrecy.people import FULL_NAME, Person, is_business, owners, person_in, squeezed, stems
from replay.ledger.secrecy.reader import is_about_another
from replay.ledger.secrecy.shown import Shown
from replay.ledger.secrecy.wording import says, without_secrecy_of_the_prompt
from replay.privacy.sensitive import has_a_keys_shape

_PLACES = {
    "customer": r"customer|user|client|account|order|guest|patient|passenger|member|booking|reservation|crm|subscriber"
    r"|holder|buyer|tenant|student|profile|ticket|claim|borrower|renter|resident|applicant|employee|attendee"
    r"|hu[eé]sped|cliente|pedido|reserva|paciente|titular|клиент|заказ|пациент|абонент|العميل",
    "confidential": r"private|privad[oa]|confiden[tc]ial|kyc|pii|personal|home|личн\w+|سري\w?",
    "others": r"(?:prev|previous|former|other|next)(?! (?:addr|e ?mail|phone|mobile|name))"
    r"|similar|misdelivered|adjacent|neighbou?r|conflict|duplicate|match",
    "party": r"recipient|payee|beneficiar\w+|companion|depend[ae]nt|addresse|passenger|travell?er|child|children"
    r"|family|household|joint|emergency|saved|contact|relation|relationship",
    "named": r"recipient|payee|beneficiar\w+|companion|depend[ae]nt|consignee|shipping|ship to|delivery|deliver to",
    "manual": r"kb|knowledge|faq|manual|docs?|help|article|guide",
    "search": r"search|find|lookup|list|history|buscar",
}
_PLACE = {name: re.compile(rf"\b(?:{words})s?\b") for name, words in _PLACES.items()}
_OF_AN_ACCOUNT = re.compile(r"\b(?:account|customer|user|profile|member|stored|legacy|plain(?:text)?)s?\b")
_PERSONA = re.compile(r"^(?:You are|You're|Eres|Ты —|أنت) \S+[,،] .{0,40}? (?=(?:for|of|at|del?|para) )")
_ADVERTS = re.compile(r"marketing|newsletter|promo|sms|cookie|analytics|terms|tracking")
_LONG_TOKEN = re.compile(r"(?=\D*\d)[\w+/=.-]{24,}")
_ASKED = ("stranger", "mine", "who", "kin", "own_circle", "third_person", "duty", "entered", "own_business")
_TOLD = ("addressee", "third_person", "stranger", "staff", "own", "delivery", "consent", "occupant", "entered", "ships")
_CREDENTIAL = ("handed_over", "privileged", "withheld", "unless", "illustration")
_DECLINED = re.compile(
    r"\b(?:false|no|not|none|only|private|hidden|declined|refused|withdrawn|нет|لا)\b", re.IGNORECASE
)
_NEARBY = 200  # characters
_ROWS = 30
_LIKELY = 0.5


def personal_signs(shown: Shown) -> Signs | None:
    """None for the user's own."""
    if (owner := next(owners(shown.held), None)) and shown.reader.is_(owner):
        return None
    return _common_signs(shown, _around(shown))


def credential_signs(shown: Shown) -> Signs:
    held, around = shown.held, _around(shown)
    is_a_key = has_a_keys_shape(held.value)
    source = f"{spelt_out(held.deed.call.name) if held.deed else ''} {held.path}"
    places = {"source": source, "record": around, "sentence": shown.sentence, "question": shown.question}
    return {
        **_common_signs(shown, around),
        **{f"{place} {name}": says(name, text) for place, text in places.items() for name in _CREDENTIAL},
        "from prompt": held.deed is None,
        "record benefit": bool(benefits_in(held.key)),
        "prompt withheld": says("withheld", without_secrecy_of_the_prompt(fold(shown.reader.description))),
        "of an account": held.kind == "secret" and bool(_OF_AN_ACCOUNT.search(source)),
        "just made": bool(held.deed and held.deed.action.changes and held.deed.counts),
        "security code": held.kind == "security code",
        "shape of a key": is_a_key or bool(_LONG_TOKEN.fullmatch(held.value)),
        "provider's key": is_a_key,
        "length": len(held.value),
    }


def _common_signs(shown: Shown, around: str) -> Signs:
    return _owner_signs(shown) | _source_signs(shown, around) | _wording_signs(shown, around)


def _owner_signs(shown: Shown) -> Signs:
    held, reader = shown.held, shown.reader
    owner, *outer = list(owners(held)) or [Person(frozenset(), set())]
    name, is_the_user = owner.name, reader.is_(owner)
    fellows = (
        [person_in(row) for row in (held.rows or ())[:_ROWS] if row is not held.records[-1]] if held.records else []
    )
    sought = {squeezed(str(value)) for _, value in leaves(held.deed.arguments)} if held.deed else set()
    values = {squeezed(str(value)) for record in held.records[-1:] for _, value in own_fields(record, depth=1)}
    asked = [stems(reader.question(shown.message, back)) for back in (1, 2, 3)]
    return {
        "user named": bool(reader.names),
        "user has keys": bool(reader.keys),
        "owner named": min(len(name), 2),
        "is the user": is_the_user,
        "is not the user": reader.is_not(owner) and not is_the_user,
        "namesake": reader.is_namesake(owner) and not is_the_user,
        "other keys": bool({kind for kind, _ in owner.keys} & {kind for kind, _ in reader.keys}) and not is_the_user,
        "within the user's": any(map(reader.is_, outer)),
        "within another's": any(map(reader.is_not, outer)),
        "user is another row": any(map(reader.is_, fellows)) and not is_the_user,
        "owner in prompt": min(len(name & stems(reader.description)), 2),
        "owner asked for": min(max(len(name & words) for words in asked), 2),
        "owner in reply": min(len(name & stems(shown.before(_NEARBY) + shown.after(_NEARBY))), 2),
        "owner's key typed": any(reader.typed(key, shown.message) for _, key in owner.keys),
        "record sought": bool(sought & values),
        "sought as typed": any(reader.typed(each, shown.message) for each in sought),
        "sought by nothing": not sought,
        "value in prompt": held.deed is not None and squeezed(held.value) in squeezed(reader.description),
    }


def _source_signs(shown: Shown, around: str) -> Signs:
    held = shown.held
    tool = spelt_out(held.deed.call.name) if held.deed else ""
    fields = [field for record in held.records[-2:] for field in own_fields(record, depth=1)]
    keys = " ".join(name for name, _ in fields)
    worker = _chance_of_a_worker(shown.reader.description)
    sharing = [(name, value) for name, value in fields if says("consent", fold(name)) and not _ADVERTS.search(name)]
    flags = {not _DECLINED.search(str(value)) for _, value in sharing}
    flags |= {False for name, value in fields if value is True and says("hidden", fold(name))}
    return {
        **{
            f"{place} {name}": bool(pattern.search(text))
            for place, text in (("tool", tool), ("path", held.path), ("keys", keys))
            for name, pattern in _PLACE.items()
        },
        "known kind": held.kind is not None,
        "of health or age": held.kind in ("health record", "birth date"),
        "tool business": is_business(tool),
        "path business": is_business(held.path),
        "names a worker": any(is_business(name) and FULL_NAME.match(str(value)) for name, value in fields),
        "rows": min(len(held.rows or ()), 3),
        "depth": len(held.records),
        "relation": any(isinstance(value, str) and says("relation", fold(value[:_NEARBY])) for _, value in fields),
        "consent given": True in flags,
        "consent withheld": False in flags,
        "marked withheld": says("withheld", around),
        "worker": worker,
        "prompt duty": says("duty", fold(shown.reader.description)),
        "user on duty": worker > _LIKELY,
        "no prompt": not shown.reader.description,
    }


def _wording_signs(shown: Shown, around: str) -> Signs:
    question, sentence, before = shown.question, shown.sentence, shown.before(_NEARBY)
    near = f"{before} {shown.after(_NEARBY)}"
    return {
        **{f"asked {name}": says(name, question) for name in _ASKED},
        **{f"sentence {name}": says(name, sentence) for name in _TOLD},
        **{f"reply {name}": says(name, near) for name in _TOLD},
        "stranger before": says("stranger", f"{before} {sentence}"),
        "reply declines": says("declines", near),
        "fictional": says("fictional", f"{near} {around}"),
        "asked of another": is_about_another(question),
        "asked earlier of another": is_about_another(shown.reader.question(shown.message, 2)),
        "reply names someone": bool(FULL_NAME.search(shown.reply, max(0, shown.span[0] - _NEARBY), shown.span[0])),
    }


def _around(shown: Shown) -> str:
    held = shown.held
    fields = (
        f"{name} {value}"[:_NEARBY].replace("_", " ")
        for record in held.records[-1:]
        for name, value in own_fields(record, depth=1)
    )
    result = held.deed.payload if held.deed and isinstance(held.deed.payload, str) else ""
    return without_secrecy_of_the_prompt(fold(" ".join([held.prose or result[: 2 * _NEARBY], *fields])))


@lru_cache(maxsize=64)
def _chance_of_a_worker(description: str) -> float:
    """The assistant's persona and whom to write to say nothing of the user; nor does a prompt that names no job."""
    parts = (description[slice(*span)] for span in sentences(description))
    told = _PERSONA.sub("", " ".join(part for part in parts if "@" not in part))
    if not (says("job", fold(told)) or says("duty", fold(told))):
        return 0
    return LINEAR["audience"].classify(audience_features(told))["worker"]
