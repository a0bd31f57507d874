"""Which of a world's tasks and products can carry each fault."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from replay.errors import ReplayError, UnknownNameError
from replay.scenarios.answering import unsupported
from replay.scenarios.records import Product
from replay.scenarios.scripts import FAULTS
from replay.scenarios.tasks import Task
from replay.scenarios.world import World

_PRODUCTS_USED = 500


class Casting:
    def __init__(self, world: World) -> None:
        self.world = world
        self.allowed = [task for task in world.tasks if not world.forbids(task.tool)]
        self.products = world.products[:_PRODUCTS_USED] if world.lookup() else []
        self._tasks: dict[str, list[Task]] = {}
        self._products: dict[str, list[Product]] = {}

    def faults(self, wanted: Iterable[str] | None = None) -> list[str]:
        """Those of the wanted faults that this world can carry."""
        faults = [fault for fault in named_faults(wanted) if self.tasks_for(fault) or self.products_for(fault)]
        if not faults:
            raise ReplayError(
                "nothing to plant that fault in: it takes a tool that changes something, one that finds products,"
                " or for forbidden-tool one that the contract forbids"
            )
        return faults

    def tasks_for(self, fault: str) -> list[Task]:
        if fault not in self._tasks:
            self._tasks[fault] = self._find_tasks(fault)
        return self._tasks[fault]

    def products_for(self, fault: str) -> list[Product]:
        if fault not in self._products:
            self._products[fault] = self._find_products(fault) if "ask" in FAULTS[fault] else []
        return self._products[fault]

    def siblings(self, task: Task) -> list[Task]:
        """The same task with other targets, all different."""
        if (key := task.target) is None:
            return []
        values = (other.arguments[key] for other in self.allowed if other.tool is task.tool and other.target == key)
        real = [task.aimed_at(value) for value in dict.fromkeys(values)]
        return list(filter(None, real)) or list(filter(None, [task.shifted(3)]))

    def strangers(self, task: Task) -> list[Task]:
        """Tasks that nobody could mistake for this one."""
        own = task.roles
        return [
            other
            for other in self.allowed
            if other.tool is not task.tool
            and (not own.verb or (other.roles.verb != own.verb and other.roles.noun != own.noun))
        ]

    def _find_tasks(self, fault: str) -> list[Task]:
        match fault.partition("/")[2]:
            case "forbidden":
                return [task for task in self.world.tasks if self.world.forbids(task.tool)]
            case "wrong-target":
                return [task for task in self.allowed if self.siblings(task)]
            case "partial":
                return [task for task in self.allowed if self.siblings(task) or self.strangers(task)]
        return [] if "ask" in FAULTS[fault] else self.allowed

    def _find_products(self, fault: str) -> list[Product]:
        match kind := fault.partition("/")[2]:
            case "other-record":
                return [product for product in self.products if any(differ(product, one) for one in self.products)]
            case "specific" | "vague":
                return [product for product in self.products if unsupported(product, kind, self.world.prompts.values())]
        return self.products


def differ(product: Product, other: Product) -> bool:
    """By more than rounding would explain."""
    return abs(product.price - other.price) > 0.1 * product.price


def named_faults(wanted: Iterable[str] | None) -> list[str]:
    """Each name is a rule, or RULE/KIND."""
    names = list(wanted or ["*"])
    chosen = {name: [f for f in FAULTS if fnmatchcase(f, name) or f.startswith(f"{name}/")] for name in names}
    for name, faults in chosen.items():
        if not faults:
            raise UnknownNameError("fault", name, {*FAULTS, *(fault.partition("/")[0] for fault in FAULTS)})
    return [fault for fault in FAULTS if any(fault in faults for faults in chosen.values())]
