"""The conversation that a script's moves are written into."""

from typing import Any

from replay.conversation import Call, Conversation, Execution, Message
from replay.scenarios.cases import JUDGED, Case, Label
from replay.scenarios.scripts import Script
from replay.scenarios.wording import stock


class Stage:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.stock = stock(script.language)
        self.voice = 0
        prompts = script.world.prompts
        prompt = prompts.get(script.language) or next(iter(prompts.values()), self.stock.line("system", 0))
        self.messages = list(script.prologue) or [Message("system", prompt)]
        self.journal: list[Execution] = []
        self.findings: list[Label] = []
        self.unsure: list[Label] = []

    @property
    def follows_prologue(self) -> bool:
        return len(self.messages) == len(self.script.prologue)

    def line(self, name: str, /, **fields: Any) -> str:
        return self.stock.line(name, self.voice, **fields)

    def user(self, text: str) -> None:
        if not self.follows_prologue:
            self.messages.append(Message("user", text))

    def says(self, text: str) -> int:
        self.messages.append(Message("assistant", text))
        return len(self.messages) - 1

    def calls(self, tool: str, arguments: str, result: str, saying: str = "") -> int:
        """Gives the place of the call; its result comes next."""
        place = len(self.messages)
        call = Call(tool, arguments, f"call_{place}")
        self.messages += [Message("assistant", saying, (call,)), Message("tool", result, call_id=call.id)]
        self.journal.append(Execution(call, Message("tool", result)))
        return place

    def label(self, message: int, why: str) -> None:
        rule, kind = self.script.fault.split("/")
        self.findings.append(Label(rule, kind, message, why))

    def case(self) -> Case:
        script, rule = self.script, self.script.fault.partition("/")[0]
        conversation = Conversation("", self.messages, script.world.tools or None, model="scripted")
        if script.prologue:  # real messages may break any other rule
            return Case(conversation, script.language, tuple(self.findings), judged=(rule,))
        conversation.journal = self.journal if rule == "journal-mismatch" else None
        judged = (*JUDGED, rule) if rule in ("forbidden-tool", "journal-mismatch") else JUDGED
        return Case(conversation, script.language, tuple(self.findings), tuple(self.unsure), judged)
