"""What a span's attributes mean: GenAI conventions, OpenInference, OpenLLMetry, Langfuse and Vercel's `ai.*`."""

from typing import Any

from replay.importers import gaps
from replay.importers.envelope import CONVERSATION_KEYS, history_of, read_usage
from replay.importers.messages import is_message
from replay.importers.parts import unquoted_blocks
from replay.importers.schemas import read_schemas
from replay.importers.traces.spans import Span
from replay.importers.traces.steps import Step
from replay.importers.values import Data, as_data, as_list, as_text, first, inside

_CONVERSATION = ("gen_ai.conversation.id", "session.id", "langfuse.session.id", "conversation.id")
_KINDS = ("openinference.span.kind", "langfuse.observation.type", "traceloop.span.kind", "gen_ai.operation.name")
_MODEL_KINDS = {"llm", "generation", "chat", "text_completion", "generate_content", "completion"}
_TOOL_NAME = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
_CALL_ID = ("gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id")
_INPUT = ("langfuse.observation.input", "input.value", "traceloop.entity.input")
_OUTPUT = ("langfuse.observation.output", "output.value", "traceloop.entity.output")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "ai.toolCall.args", "tool_arguments", "gcp.vertex.agent.tool_call_args")
_RESULT = ("gen_ai.tool.call.result", "ai.toolCall.result", "tool_response", "gcp.vertex.agent.tool_response")
_MODEL = (
    *("gen_ai.response.model", "ai.response.model", "llm.model_name", "langfuse.observation.model.name"),
    *("gen_ai.request.model", "ai.model.id"),
)
_PROMPT_VERSION = ("langfuse.observation.prompt.version", "llm.prompt_template.version", "gen_ai.prompt.version")
_LABEL_PREFIXES = (
    *("traceloop.association.properties.", "ai.settings.context.", "ai.telemetry.metadata."),
    *("langfuse.trace.metadata.", "langfuse.observation.metadata.", "metadata.", "langsmith.metadata."),
)


def read_step(span: Span) -> Step:
    attributes = span.attributes
    for event in span.events:
        if event.name == "gen_ai.client.inference.operation.details":
            attributes = event.attributes | attributes
    labels = _labels(attributes)
    step = Step(span.trace, span.id, span.source, span.parent, span.start, span.end)
    step.conversation = as_text(as_data(first(attributes, *_CONVERSATION)))
    step.prompt_version = as_text(first(attributes, *_PROMPT_VERSION)) or None
    step.gaps = (gaps.DROPPED,) if span.dropped else ()
    step.read_labels(labels, first(attributes, "tag.tags", "langfuse.trace.tags"))
    kinds = {as_text(attributes.get(key)).lower() for key in (*_KINDS, "llm.request.type")}
    operation = as_text(attributes.get("ai.operationId"))
    if kinds & {"tool", "execute_tool"} or operation == "ai.toolCall" or _CALL_ID[0] in attributes:
        call_id = first(attributes, *_CALL_ID) or first(labels, "tool_call_id", "lc_tool_call_id")
        name = first(attributes, *_TOOL_NAME) or span.name.removeprefix("execute_tool ")
        arguments, output = first(attributes, *_ARGUMENTS, *_INPUT), first(attributes, *_RESULT, *_OUTPUT)
        # A hand-off, or a span over several parallel runs, has the kind of a tool and is none.
        if name != "(merged tools)" and (first(attributes, *_TOOL_NAME) or not name.startswith("handoff")):
            step.read_tool_run(name, arguments, output, _error(span), call_id)
    elif kinds & _MODEL_KINDS or operation.endswith((".doGenerate", ".doStream")) or _is_bare_request(span, kinds):
        _read_request(step, span, attributes)
        if not step.has_content and not step.gaps and _error(span) is not None:
            step.kind = "other"  # it failed, so no reply is missing
    return step


def _is_bare_request(span: Span, kinds: set[str]) -> bool:
    has_messages = first(span.attributes, "gen_ai.input.messages", "gen_ai.prompt.0.role", "gen_ai.prompt")
    return span.is_log or (kinds == {""} and bool(has_messages))


def _read_request(step: Step, span: Span, attributes: Data) -> None:
    raw_request = as_data(first(attributes, *_INPUT, "gcp.vertex.agent.llm_request"))
    raw_reply = first(attributes, *_OUTPUT, "gcp.vertex.agent.llm_response")
    logged, chosen = _logged_messages(span)
    history = (
        _with_blocks(step.content(first(attributes, "gen_ai.input.messages", "ai.prompt.messages", "gen_ai.prompt")))
        or _indexed_messages(attributes, "llm.input_messages.", "gen_ai.prompt.")
        or logged
    )
    reply = (
        _with_blocks(step.content(first(attributes, "gen_ai.output.messages", "gen_ai.completion")))
        or _indexed_messages(attributes, "llm.output_messages.", "gen_ai.completion.")
        or chosen
        or _vercel_reply(attributes)
    )
    request = history_of(history) or history
    if span.dropped and history_of(raw_request):  # the limit takes the numbered attributes, and may spare this one
        request = None
    if request:
        previous = first(raw_request, "previous_response_id") or first(as_data(raw_reply), "previous_response_id")
        system = step.content(attributes.get("gen_ai.system_instructions"))
        request = {"input": request, "system": system, "previous_response_id": previous}
    else:
        request = raw_request
    request, appended = _without_schemas(request)
    listed = (
        step.content(first(attributes, "gen_ai.tool.definitions", "ai.prompt.tools"))
        or [inside(tool, "tool").get("json_schema") for tool in _indexed(attributes, "llm.tools.")]
        or _indexed(attributes, "llm.request.functions.")
        or appended
        or first(raw_request, "tools")
    )
    # A list that was cut would make the missing tools look forbidden.
    whole = listed and not span.dropped and all(isinstance(as_data(tool), dict) for tool in as_list(listed))
    step.tools = read_schemas(listed) if whole else None
    step.model = as_text(first(attributes, *_MODEL)) or None
    step.usage = read_usage({"usage": _token_counts(attributes)})
    step.read_request(request, reply or raw_reply)
    step.response = as_text(first(attributes, "gen_ai.response.id") or first(as_data(raw_reply), "id"))


def _with_blocks(messages: Any) -> Any:
    for message in as_list(messages):
        if first(message, "role") == "assistant" and isinstance(message.get("parts"), list):
            message["parts"] = list(unquoted_blocks(message["parts"]))
    return messages


def _error(span: Span) -> str | None:
    attributes = span.attributes
    if (
        span.error is None
        and attributes.get("langfuse.observation.level") != "ERROR"
        and "error.type" not in attributes
    ):
        return None
    raised = next((event.attributes.get("exception.message") for event in span.events if event.name == "exception"), "")
    return as_text(raised or span.error or first(attributes, "langfuse.observation.status_message", "error.type"))


def _labels(attributes: Data) -> Data:
    """The application's own keys."""
    metadata = as_data(attributes.get("metadata"))
    labels = dict(metadata) if isinstance(metadata, dict) else {}
    for key, value in attributes.items():
        if key in CONVERSATION_KEYS or key.startswith(_LABEL_PREFIXES):
            labels[key.rpartition(".")[2]] = as_data(value)
    return labels


def _token_counts(attributes: Data) -> Any:
    counts = {
        key.rpartition(".")[2]: value
        for key, value in attributes.items()
        if key.startswith(("gen_ai.usage.", "ai.usage.")) and key.count(".") == 2
    }
    given = {"input": attributes.get("llm.token_count.prompt"), "output": attributes.get("llm.token_count.completion")}
    return attributes.get("langfuse.observation.usage_details") or counts or given


def _indexed(attributes: Data, prefix: str) -> list[Any]:
    """The list that was flattened into keys such as `prefix.0.message.role`."""
    root: Data = {}
    for key, value in attributes.items():
        if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdecimal():
            *path, last = key[len(prefix) :].split(".")
            node = root
            for name in path:
                if not isinstance(node.get(name), dict):
                    node[name] = {}
                node = node[name]
            node.setdefault(last, value)
    return as_list(_lists(root) or None)


def _lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _lists(value) for key, value in node.items()}


def _indexed_messages(attributes: Data, *prefixes: str) -> list[Data]:
    messages = []
    for item in (item for prefix in prefixes for item in _indexed(attributes, prefix)):
        message = dict(item.get("message", item))
        calls = [call.get("tool_call", call) for call in as_list(message.get("tool_calls"))]
        if "function_call_name" in message:
            calls.append({"name": message["function_call_name"], "input": message.get("function_call_arguments_json")})
        message["tool_calls"] = [call for call in calls if first(call, "name") or inside(call, "function").get("name")]
        blocks = as_data(message.get("content"))
        if message.get("role") != "tool" and isinstance(blocks, list) and all(first(b, "type") for b in blocks):
            message["content"] = blocks
        parts = [part.get("message_content") for part in as_list(message.get("contents"))]
        message["content"] = (
            message.get("content") or [part for part in parts if first(part, "type") != "tool_use"] or None
        )
        if message.get("tool_call_id") and not message["tool_calls"]:
            message["role"] = "tool"
        if message.get("role"):  # else the attribute limit has cut this message
            messages.append(message)
    return messages


def _logged_messages(span: Span) -> tuple[list[Data], list[Data]]:
    """The history and the first choice, where each message is an event."""
    history, choices = [], []
    for event in span.events:
        body = as_data(event.body or event.attributes.get("gen_ai.event.content")) or event.attributes
        if not isinstance(body, dict):
            continue
        if event.name == "gen_ai.choice" and not body.get("index"):
            choices.append({"role": "assistant"} | (as_data(body.get("message")) or {}))
        elif event.name.startswith("gen_ai.") and event.name.endswith(".message"):
            history.append(body | {"role": event.name.split(".")[1]})
    return history, choices[:1]


def _vercel_reply(attributes: Data) -> Data | None:
    text, calls = first(attributes, "ai.response.text", "ai.response.object"), attributes.get("ai.response.toolCalls")
    return {"role": "assistant", "content": text, "tool_calls": calls} if text or calls else None


def _without_schemas(request: Any) -> tuple[Any, list[Any]]:
    """Langfuse's LangChain handler appends the tools' schemas to the history, as results of no call."""
    if not isinstance(request, list):
        return request, []
    history, schemas = [], []
    for message in request:
        is_schema = is_message(message) and message.get("role") == "tool" and not message.get("tool_call_id")
        if is_schema and first(message.get("content"), "function", "input_schema", "parameters"):
            schemas.append(message["content"])
        else:
            history.append(message)
    return history, schemas
