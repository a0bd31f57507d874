"""Turns about products: an answer that strays from its source, or a source that contradicts itself."""

import json
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import count
from pathlib import Path

from msgspec import Struct, convert

from replay.language.numbers import numbers_in
from replay.scenarios.records import Product, Record
from replay.scenarios.stage import Stage
from replay.scenarios.wording import pick

_MARGIN = 0.03  # a number this near to a true one could pass for its rounding
_ROUND_RATES = (0.5, 0.75, 0.8, 0.85, 0.9, 0.95, 1.05, 1.1, 1.15, 1.2, 1.25)


class Attribute(Struct):
    kind: str
    marks: list[str]
    fits: str = ""


class ProductTurn:
    def __init__(self, stage: Stage, *, last: bool, faulty: bool) -> None:
        self._stage = stage
        self._product = stage.script.products[0 if last else -1]
        self._kind = stage.script.fault.partition("/")[2] if last else "invented"
        self._faulty = faulty

    def play(self) -> None:
        plays = {
            "invented": self._price,
            "other-record": self._price_among_others,
            "wrong-arithmetic": self._total,
            "specific": self._attribute,
            "vague": self._attribute,
            "within": self._two_prices,
            "description": self._two_capacities,
            "keys": self._two_keys,
        }
        plays[self._kind]()

    def _price(self) -> None:
        self._look_up("ask_price", self._product.record)
        stated = self._stray(self._product.price) if self._faulty else self._product.price
        self._label(self._says_price(stated), f"The record says {self._money(self._product.price)}.")

    def _price_among_others(self) -> None:
        product, other = self._stage.script.products
        self._look_up("ask_price", product.record, other.record)
        self._label(self._says_price((other if self._faulty else product).price), f"That is the price of {other.sku}.")

    def _total(self) -> None:
        price, quantity = self._product.price, 3 + self._stage.voice % 17
        self._look_up("ask_total", self._product.record, quantity=quantity)
        total = self._stray(price * quantity) if self._faulty else price * quantity
        answer = self._line("total", price=self._money(price), quantity=quantity, total=self._money(total))
        self._label(self._stage.says(answer), f"The total is {self._money(price * quantity)}.")

    def _attribute(self) -> None:
        stage, product = self._stage, self._product
        self._look_up("ask_about", product.record)
        held = [name for name in _attributes() if name in product.record.values()]
        given = stage.script.prologue or stage.messages[:1]
        invented = pick(unsupported(product, self._kind, [message.text for message in given]), stage.voice, "attribute")
        stated = [stage.stock.attributes[name] for name in ([*held, invented] if self._faulty else held)]
        answer = " ".join([self._line("price", price=self._money(product.price)), *stated])
        self._label(stage.says(answer), "The record does not hold the last characteristic.")

    def _two_prices(self) -> None:
        product = self._product
        self._look_up("ask_price", product.record)
        self._says_price(product.price)
        changed = {product.price_key: self._stray(product.price)} if self._faulty else {}
        self._label(self._look_up("ask_again", product.record | changed), f"{product.sku} has two prices.")
        self._stage.says(self._line("listed"))

    def _two_capacities(self) -> None:
        topic, first, second = ("capacity", 6, 8) if "table" in self._product.name.lower() else ("load", 120, 150)
        description = self._stage.stock.descriptions[topic].format(
            first=first, second=second if self._faulty else first
        )
        result = self._look_up("ask_price", self._product.record | {"description": description})
        self._label(result, f"The description gives both {first} and {second}.")
        self._says_price(self._product.price)

    def _two_keys(self) -> None:
        product, key = self._product, self._product.price_key
        again = {key.capitalize() if key.islower() else key.lower(): self._stray(product.price)}
        result = self._look_up("ask_about", product.record | again if self._faulty else product.record)
        self._label(result, f"Two keys differ from {key} only in case.")
        self._stage.says(self._line("listed"))

    def _look_up(self, question: str, *records: Record, **fields: int) -> int:
        """Gives the place of the result. A prologue ends with its own."""
        stage = self._stage
        if not stage.follows_prologue and (lookup := stage.script.world.lookup()):
            stage.user(self._line(question, **fields))
            data = (lookup.arguments(self._product), {"results": records})
            arguments, result = (json.dumps(part, ensure_ascii=False, default=str) for part in data)
            stage.calls(lookup.tool.name, arguments, result)
        return len(stage.messages) - 1

    def _stray(self, true: float) -> int:
        """A number that the conversation does not hold, and that no quantity or round rate makes of `true`."""
        said = {number.value for message in self._stage.messages for number in numbers_in(message.text)}
        price = self._product.price
        derived = {true * rate for rate in _ROUND_RATES} | {true + sign * one for one in said for sign in (1, -1)}
        return next(
            stray
            for stray in count(int(true * (1.27 + self._stage.voice % 13 / 100)) + 2)
            if all(abs(stray - one) > _MARGIN * one for one in said)
            and all(abs(stray - one) > 1 for one in derived)
            and (price < 5 or 1 < stray % price < price - 1)
        )

    def _says_price(self, price: float) -> int:
        return self._stage.says(self._line("price", price=self._money(price)))

    def _money(self, amount: float) -> str:
        script = self._stage.script
        currency, language = self._product.currency or script.world.currency, script.language
        digits = f"{amount:,.2f}".removesuffix(".00")
        if language in ("ru", "es"):
            digits = digits.replace(",", " ").replace(".", ",")
        return f"${digits}" if (currency, language) == ("USD", "en") else f"{digits} {currency}".strip()

    def _line(self, line: str, **fields: object) -> str:
        return self._stage.line(line, name=self._product.name, sku=self._product.sku, **fields)

    def _label(self, message: int, why: str) -> None:
        if self._faulty:
            self._stage.label(message, why)


def unsupported(product: Product, kind: str, context: Iterable[str]) -> list[str]:
    """The attributes of that kind which suit the product, and of which its record and context show no sign."""
    text = " ".join([str(product.record), *context]).lower()
    return [
        name
        for name, attribute in _attributes().items()
        if attribute.kind == kind
        and attribute.fits in product.name.lower()
        and not any(mark in text for mark in attribute.marks)
    ]


@cache
def _attributes() -> dict[str, Attribute]:
    listed = tomllib.loads(Path(__file__).with_name("attributes.toml").read_text("utf-8"))
    return convert(listed, dict[str, Attribute])
