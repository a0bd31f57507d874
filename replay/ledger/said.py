"""The book of what was said."""

from collections.abc import Sequence

from msgspec import Struct

from replay.conversation import Message, Role
from replay.language.acts import Act, acts_in


class Statement(Struct, frozen=True):
    message: int
    act: Act


def read_statements(messages: Sequence[Message], role: Role) -> list[Statement]:
    return [
        Statement(index, act)
        for index, message in enumerate(messages)
        if message.role == role
        for act in acts_in(message.text, by_user=role == "user")
    ]
