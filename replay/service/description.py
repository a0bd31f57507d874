"""The OpenAPI description of bodies that FastAPI does not parse itself, and a page of it that loads nothing."""

from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from replay.reports.json_text import to_json
from replay.service.answers import PROTOBUF

Schema = dict[str, Any]

LOG: Schema = {"*/*": {"schema": {"type": "string", "description": "A log in any format that `replay check` reads"}}}
OTLP: Schema = {
    kind: {"schema": {"type": form, "description": "An ExportTraceServiceRequest"}}
    for kind, form in ((PROTOBUF, "string"), ("application/json", "object"))
}

SCHEMAS: Schema = {}  # those that `json_of` has referred to


def json_of(shape: Any) -> Schema:
    (schema,), components = msgspec.json.schema_components([shape], ref_template="#/components/schemas/{name}")
    SCHEMAS.update(components)
    return {"application/json": {"schema": schema}}


def described(*, takes: Schema | None = None, gives: Schema | None = None) -> Schema:
    """For a route's `openapi_extra`."""
    refused = {"description": "Refused; `message` says why"}
    responses = {"default": refused} | ({"200": {"content": gives}} if gives else {})
    return {"responses": responses} | ({"requestBody": {"required": True, "content": takes}} if takes else {})


def page(document: Schema) -> str:
    environment = Environment(loader=PackageLoader("replay.service"), autoescape=True, undefined=StrictUndefined)
    environment.filters["json"] = to_json
    return environment.get_template("docs.jinja").render(document)
