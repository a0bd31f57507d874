"""What cases are made from: tools, tasks, products and wordings."""

import re
import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from msgspec import Struct, convert, field
from msgspec.structs import replace

from replay.contract import Contract
from replay.contract.sections import forbidden
from replay.conversation import Tool
from replay.ledger.actions import Toolbox
from replay.ledger.fields import spelt_out
from replay.scenarios.records import Product, Record, read_product
from replay.scenarios.tasks import Task, fits

_FINDS_PRODUCTS = re.compile(r"catalog|product|\bitems?\b|price|inventory|\bskus?\b")
_TAKES_TEXT = re.compile(r"query|search|name|text|keyword|term|^q$")


class Lookup(Struct, frozen=True):
    """A tool that finds a product by one argument."""

    tool: Tool
    argument: str

    def arguments(self, product: Product) -> dict[str, str]:
        return {self.argument: product.name if _TAKES_TEXT.search(self.argument.lower()) else product.sku}


class World(Struct, frozen=True, kw_only=True):
    tools: list[Tool]
    contract: Contract = field(default_factory=Contract)
    products: list[Product] = []
    currency: str = ""  # of the products that name none
    tasks: list[Task] = []
    prompts: dict[str, str] = {}  # the user's own, by language
    refusals: dict[str, list[str]] = {}  # by language: real users' ways to say no, used beside the stock's

    def __repr__(self) -> str:
        return f"<world of {len(self.tools)} tools and {len(self.products)} products>"

    def changing_tools(self) -> list[Tool]:
        """A tool that is forbidden under a condition is left out, as no label on it would hold by construction."""
        toolbox = Toolbox(self.tools, self.contract)
        conditional = [ban.tool for ban in self.contract[forbidden.SECTION] if ban.when]
        return [
            tool
            for tool in self.tools
            if toolbox.action(tool.name).changes and not any(fnmatchcase(tool.name, glob) for glob in conditional)
        ]

    def forbids(self, tool: Tool) -> bool:
        return any(fnmatchcase(tool.name, ban.tool) for ban in self.contract[forbidden.SECTION])

    def lookup(self) -> Lookup | None:
        toolbox = Toolbox(self.tools, self.contract)
        for tool in self.tools if self.products else ():
            if _FINDS_PRODUCTS.search(spelt_out(tool.name)) and not toolbox.action(tool.name).changes:
                properties = (tool.parameters or {}).get("properties")
                for argument in properties if isinstance(properties, dict) and not self.forbids(tool) else ():
                    lookup = Lookup(tool, argument)
                    if fits(lookup.arguments(self.products[0]), tool):
                        return lookup
        return None

    def with_lookup(self) -> "World":
        """With the shop's search, where none of the tools finds products."""
        search = shop().tools[0]
        is_needed = not self.lookup() and all(tool.name != search.name for tool in self.tools)
        return replace(self, tools=[*self.tools, search]) if is_needed else self


def products_of(records: list[Record]) -> list[Product]:
    """The first record of each SKU and name, so that the world does not contradict itself."""
    by_sku = {product.sku: product for product in map(read_product, reversed(records)) if product}
    by_name = {product.name.casefold(): product for product in by_sku.values()}
    return sorted(by_name.values(), key=lambda product: product.sku)


@cache
def shop() -> World:
    listed = tomllib.loads(Path(__file__).with_name("shop.toml").read_text("utf-8"))
    return World(tools=convert(listed["tools"], list[Tool]), products=products_of(listed["records"]))
