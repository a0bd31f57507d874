"""A step of a trace, whoever recorded it."""

from typing import Any, Literal

from msgspec import Struct

from replay.conversation import Call, Message, Tool, Usage
from replay.importers import gaps
from replay.importers.envelope import conversation_id, request_messages, request_tools, with_system
from replay.importers.marks import error_text
from replay.importers.messages import is_message, read_messages, unwrapped
from replay.importers.parts import read_result
from replay.importers.replies import reply_body, reply_messages, reply_usage
from replay.importers.values import as_data, as_list, as_text, first


class Step(Struct):
    trace: str
    id: str
    source: str
    parent: str = ""
    start: float = 0.0  # seconds since 1970
    end: float = 0.0
    kind: Literal["model", "tool", "other"] = "other"
    conversation: str = ""
    tags: tuple[str, ...] = ()
    prompt_version: str | None = None
    gaps: tuple[str, ...] = ()
    position: int = 0  # in the log, where that orders the steps of one start
    serves: str = ""  # the id of the tool run that it is a part of
    # A model request
    inputs: list[Message] = []
    outputs: list[Message] = []
    tools: list[Tool] | None = None
    model: str | None = None
    usage: Usage | None = None
    response: str = ""
    previous_response: str = ""
    # A tool run
    call: Call = Call("")
    result: Message | None = None

    @property
    def rank(self) -> tuple[float, int]:
        return self.start, self.position

    @property
    def has_content(self) -> bool:
        return bool(self.inputs or self.outputs)

    def read_request(self, request: Any, reply: Any) -> None:
        """Take a model request and its reply, in any provider's shape."""
        request, reply = self.content(request), reply_body(self.content(reply))
        self.kind = "model"
        self.inputs = with_system(first(reply, "instructions"), request_messages(request))
        self.outputs = reply_messages(reply)
        offers = (self.tools, request_tools(request), request_tools(reply))
        self.tools = next((tools for tools in offers if tools), None)  # some tracers write [] whatever was sent
        named = (
            first(reply, "model", "modelVersion", "model_version") or self.model or first(request, "model", "modelId")
        )
        self.model = next((message.model for message in self.outputs if message.model), as_text(named) or None)
        if self.outputs and not self.inputs:
            self.gaps += (gaps.TRUNCATED,)
        self.usage = self.usage or reply_usage(reply)
        self.response = as_text(first(reply, "id"))
        self.previous_response = as_text(first(request, "previous_response_id") or first(reply, "previous_response_id"))

    def read_tool_run(self, name: Any, arguments: Any, output: Any, error: Any = None, call_id: Any = None) -> None:
        """`error` is None where the tool returned."""
        arguments, returned = as_data(arguments), as_data(output)
        if isinstance(arguments, dict) and arguments.keys() == {"args", "kwargs"}:  # as a decorator saw them
            arguments = arguments["kwargs"] if arguments["kwargs"] or not arguments["args"] else arguments["args"]
        if isinstance(returned, dict) and is_message(returned) and "tool_call_id" in unwrapped(returned):
            result = read_messages(returned)[0]
        else:
            result = read_result({"name": name, "call_id": call_id}, returned)
        result.mark = result.mark or (None if error is None else "error")
        result.text = result.text or error_text(error)
        self.kind, self.result = "tool", result
        self.call = Call(as_text(name), as_text(arguments) or "{}", as_text(call_id) or result.call_id)

    def read_labels(self, metadata: Any, tags: Any = None) -> None:
        metadata = as_data(metadata)
        self.conversation = self.conversation or conversation_id(metadata)
        self.prompt_version = self.prompt_version or as_text(first(metadata, "prompt_version", "promptVersion")) or None
        self.tags += tuple(map(as_text, as_list(as_data(tags))))

    def content(self, value: Any) -> Any:
        """An attribute as data. JSON that a length limit has cut is a gap."""
        data = as_data(value)
        if isinstance(data, str) and (data.startswith(('{"', '[{"')) or gaps.is_cut(Message("user", data))):
            self.gaps += (gaps.TRUNCATED,)
            return None
        return data
