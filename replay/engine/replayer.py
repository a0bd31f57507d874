"""Replay turns: the candidate's tool loop, then the same rules as for a recorded log."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Call, Conversation, Message, Turn
from replay.engine.cache import Cache, CachePolicy
from replay.engine.candidate import Candidate, Request, TurnError
from replay.engine.client import Client
from replay.engine.history import outgoing
from replay.engine.playback import Playback
from replay.engine.results import Answer, ReplayedTurn
from replay.engine.usage import Budget
from replay.importers.openai_chat import read_message, write_message, write_tool
from replay.ledger import Ledger


@dataclass(frozen=True)
class RunSettings:
    prompt: str | None = None
    repeats: int = 1
    concurrency: int = 8
    max_steps: int = 30
    cache: CachePolicy = "auto"
    retries: int = 4


@dataclass(frozen=True)
class Replayer:
    candidate: Candidate
    checker: Checker
    settings: RunSettings
    cache: Cache | None = None
    budget: Budget | None = None

    async def replay(self, conversations: Iterable[Conversation], done: Callable[[ReplayedTurn], None]) -> None:
        """Hand each turn to `done` as it ends."""
        recordings = (Ledger(conversation, self.checker.contract) for conversation in conversations)
        jobs = (
            (recording, turn, repeat)
            for recording in recordings
            for turn in recording.conversation.turns()
            for repeat in range(self.settings.repeats)
        )

        client = Client(self.candidate, self.cache, self.settings.cache, self.budget, self.settings.retries)

        async def work() -> None:
            for job in jobs:
                done(await self._replay_turn(client, *job))

        try:
            async with client, asyncio.TaskGroup() as workers:
                for _ in range(self.settings.concurrency):
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _replay_turn(self, client: Client, recording: Ledger, turn: Turn, repeat: int) -> ReplayedTurn:
        conversation = recording.conversation
        result = ReplayedTurn(
            conversation=conversation.id,
            turn=turn.number,
            repeat=repeat,
            start=turn.start,
            question=conversation.messages[turn.start - 1].text,
            recorded=self._judge(recording, range(turn.start, turn.end)),
            candidate=Answer([]),
        )
        playback = Playback(recording, turn)
        try:
            await self._converse(client, conversation, playback, result)
        except TurnError as error:
            result.error = str(error)
        messages = conversation.messages[: turn.start] + result.candidate.messages
        ledger = Ledger(replace(conversation, messages=messages), self.checker.contract)
        result.candidate = self._judge(ledger, range(turn.start, len(messages)))
        result.unrecorded = playback.unrecorded
        if playback.unrecorded:
            result.candidate.undecided = f"the recording holds no result for {playback.unrecorded[0].name}"
        result.candidate.undecided = result.error or result.candidate.undecided
        return result

    async def _converse(
        self, client: Client, conversation: Conversation, playback: Playback, result: ReplayedTurn
    ) -> None:
        answer = result.candidate.messages
        history = outgoing(conversation.messages[: result.start], self.settings.prompt)
        tools = [write_tool(tool) for tool in conversation.tools or []]
        unfinished = TurnError(f"no final reply within {self.settings.max_steps} steps")

        def call_tool(call: Call) -> str:
            if len(answer) >= 2 * self.settings.max_steps:
                raise unfinished
            played = playback.answer(call)
            answer.extend([Message("assistant", calls=(call,)), played])
            return played.text

        for _ in range(self.settings.max_steps):
            before = len(answer)
            whole = await client.ask(Request(history, tools, result.repeat, call_tool, conversation.id), result.usage)
            reply = whole.message
            if len(answer) == before:
                for step in whole.steps:
                    call_tool(step.call)
            try:
                message = read_message(reply)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise TurnError(f"the reply is not a chat message: {error!r}") from error
            results = [playback.answer(call) for call in message.calls]
            answer += [message, *results]
            if not results:
                return
            history = [*history, reply, *map(write_message, results)]
        raise unfinished

    def _judge(self, ledger: Ledger, within: range) -> Answer:
        checked = self.checker.judge(ledger, within)
        return Answer(ledger.messages[within.start : within.stop], checked.findings, checked.rules, checked.unchecked)
