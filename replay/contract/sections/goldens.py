"""`[goldens]`: the project's current model, prompt or agent, with which `replay test` replays its goldens."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from replay.contract import Section

_Glob = Annotated[str, Meta(pattern="^[^/]")]  # from the contract's folder


class Current(Struct, frozen=True, forbid_unknown_fields=True):
    model: str | None = None
    api_base: str | None = None
    parameters: dict[str, Any] = {}  # temperature and the like
    agent: str | None = None  # MODULE:FUNCTION, or a URL
    agent_files: tuple[_Glob, ...] = ()  # all that the agent's answers depend on; without them it always runs
    prompt: str | None = None  # a file; default: each golden's own system prompt
    tools: str | None = None  # a file of schemas; default: each golden's own
    repeats: Annotated[int, Meta(ge=1)] = 1

    def __post_init__(self) -> None:
        if self.model and self.agent:
            raise ValueError("give either a model or an agent")


SECTION = Section("goldens", Current, Current)
