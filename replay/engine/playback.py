"""Answer a candidate's calls from the recording."""

import json

from replay.conversation import Call, Message, Turn
from replay.ledger import Ledger

UNAVAILABLE = json.dumps({"error": "unavailable: the recording holds no result for this call"})


class Playback:
    """Each recorded result of the turn plays once, and only for the same tool and arguments."""

    def __init__(self, recording: Ledger, turn: Turn) -> None:
        self._messages = recording.messages
        self._unplayed = [deed for deed in recording.done if turn.start <= deed.message < turn.end]
        self.unrecorded: list[Call] = []

    def answer(self, call: Call) -> Message:
        arguments = call.parsed_arguments()
        for deed in self._unplayed:
            if deed.call.name == call.name and deed.arguments == arguments and deed.result is not None:
                self._unplayed.remove(deed)
                result = self._messages[deed.result]
                return Message("tool", result.text, call_id=call.id, mark=result.mark)
        self.unrecorded.append(call)
        return Message("tool", UNAVAILABLE, call_id=call.id, mark="error")
