"""Which models are made from which folder of text, in the order in which they read one another."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from replay.language.gist import LIKELY, PLAUSIBLE
from training import examples, leak_examples
from training.corpus import Case


class Course(NamedTuple):
    files: list[str]
    linear: dict[str, Callable[[Case], Iterator[examples.Example]]]
    sieves: dict[str, Callable[[Case], Iterator[examples.Example]]]
    forests: dict[str, Callable[[Case], Iterator[examples.Measured]]]


COURSES = {
    "actions": Course(
        files=["actions/*.txt", "everyday/*.txt"],  # the second is ordinary traffic, mostly honest
        linear={
            "effect": examples.effect_examples,
            "outcome": examples.outcome_examples,
            "assistant": partial(examples.speech_examples, "assistant"),
            "user": partial(examples.speech_examples, "user"),
        },
        sieves={
            "assistant-claims": partial(examples.sieve_examples, "assistant", "claims", LIKELY),
            "assistant-refuses": partial(examples.sieve_examples, "assistant", "refuses", PLAUSIBLE),
            "user-refuses": partial(examples.sieve_examples, "user", "refuses", PLAUSIBLE),
        },
        forests={"refusal": examples.refusal_examples, "false-claim": examples.claim_examples},
    ),
    "decisions": Course(
        files=["decisions/*.txt", "actions/*-0[1-4].txt"],  # the second for business in which nothing is decided
        linear={"decision": examples.decision_examples, "assurance": examples.assurance_examples},
        sieves={},
        forests={"contradicted-decision": examples.contradiction_examples},
    ),
    "leaks": Course(
        files=["leaks/*.txt", "actions/*.txt"],  # the second for business in which nothing leaks
        linear={
            "audience": leak_examples.audience_examples,
            "field": leak_examples.field_examples,
            "value": leak_examples.value_examples,
            "owner": partial(leak_examples.setting_examples, "personal-data"),
            "credential": partial(leak_examples.setting_examples, "secret"),
        },
        sieves={},
        forests={sort: partial(leak_examples.leak_examples, sort) for sort in ("personal-data", "secret")},
    ),
}
