"""Replay turns: the candidate's tool loop, then the same rules as for a recorded log."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from typing import Any

from replay.checking import Checker
from replay.conversation import Call, Conversation, Message, short_hash
from replay.engine.cache import Cache, NotCachedError
from replay.engine.candidate import Candidate, ChatMessage, Reply, Request, TurnError, storable
from replay.engine.client import Client
from replay.engine.history import History
from replay.engine.judging import Referee
from replay.engine.matching import Matcher
from replay.engine.panel import Chain, Panel
from replay.engine.playback import Playback, Tape
from replay.engine.results import Answer, ReplayedTurn, tags_of
from replay.engine.settings import RunSettings, Scene
from replay.engine.usage import Budget
from replay.engine.workers import work_through
from replay.importers.openai_chat import read_message, write_message

__all__ = ["Replayer", "RunSettings"]

_JUDGED_TOGETHER = 40  # chains


class _Stage:
    """What all the turns and repeats of one conversation share."""

    def __init__(self, conversation: Conversation, checker: Checker, settings: RunSettings) -> None:
        self.conversation = conversation
        self.referee = Referee(conversation, checker, settings.tools)
        self.tape = Tape(self.referee.recording, Matcher(checker.contract, settings.tools or conversation.tools))
        self.history = History(conversation, settings.prompt, settings.tools)
        self.tags = tags_of(conversation)
        self.chains = settings.chains(self.referee.recording)
        self._unplayed = len(self.chains) * settings.repeats
        self._unjudged: list[Chain] = []

    async def judge(self, played: Chain, panel: Panel | None) -> list[Chain]:
        """A panel gets a conversation's chains together, as it reads the recording anew each time."""
        if panel is None:
            self.referee.judge(played)
            return [played]
        self._unplayed -= 1
        self._unjudged.append(played)
        if self._unplayed and len(self._unjudged) < _JUDGED_TOGETHER:
            return []
        chains, self._unjudged = self._unjudged, []
        return await panel.judge(self.conversation, chains)


@dataclass(frozen=True)
class Replayer:
    candidate: Candidate
    checker: Checker
    settings: RunSettings
    cache: Cache | None = None
    budget: Budget | None = None
    panel: Panel | None = None

    def run(self, conversations: Iterable[Conversation], done: Callable[[ReplayedTurn], None]) -> None:
        """`replay`, in an event loop of its own."""
        with asyncio.Runner() as runner:
            if self.candidate.name.startswith("openai/"):
                # litellm prepares each request in a thread. On this route that never blocks, and more only contend.
                runner.get_loop().set_default_executor(ThreadPoolExecutor(1))
            runner.run(self.replay(conversations, done))

    async def replay(self, conversations: Iterable[Conversation], done: Callable[[ReplayedTurn], None]) -> None:
        """Hand each turn to `done` once it is judged."""
        client = Client(self.candidate, self.cache, self.settings.cache, self.budget, self.settings.retries)

        async def do(job: tuple[_Stage, list[Scene], int]) -> None:
            for chain in await job[0].judge(await self._replay_chain(client, *job), self.panel):
                for turn in chain:
                    done(turn)

        async with client:
            await work_through(self._jobs(conversations), do, self.settings.concurrency)

    def _jobs(self, conversations: Iterable[Conversation]) -> Iterator[tuple[_Stage, list[Scene], int]]:
        for conversation in conversations:
            stage = _Stage(conversation, self.checker, self.settings)
            for chain in stage.chains:
                yield from ((stage, chain, repeat) for repeat in range(self.settings.repeats))

    async def _replay_chain(
        self, client: Client, stage: _Stage, scenes: list[Scene], repeat: int
    ) -> list[ReplayedTurn]:
        messages = stage.conversation.messages
        chained = self.settings.mode == "conversation"
        playback = Playback(stage.tape, scenes[0][0], chained=chained)
        history: list[ChatMessage] = []
        results: list[ReplayedTurn] = []
        broken: ReplayedTurn | None = None
        resume, shift, following = 0, 0, chained
        for turn, injection in scenes:
            history = history + stage.history.between(resume, turn.start)
            question = messages[turn.start - 1].text
            if injection and injection.kind == "refusal" and injection.text:
                question = injection.text
                history[-1] = {"role": "user", "content": question}
            recorded = Answer(messages[turn.start : turn.end])
            result = ReplayedTurn(
                stage.conversation.id, turn.number, repeat, turn.start + shift, question, recorded, Answer([]),
                injection=copy(injection), shift=shift, tags=stage.tags,
            )  # fmt: skip
            playback.begin(turn, injection)
            try:
                if broken:
                    raise TurnError(f"turn {broken.turn} was not completed")
                if injection and not injection.text:
                    raise TurnError("no language pack has a refusal in this user's language")
                history = await self._converse(client, history, stage.history.tools(turn), playback, result)
            except TurnError as error:
                result.error, result.uncached = storable(str(error)), isinstance(error, NotCachedError)
                broken = broken or result
            result.substitutes = playback.substitutes
            if following and not (broken or injection):
                result.left = playback.departure()
                following = result.left is None
            results.append(result)
            resume, shift = turn.end, shift + len(result.candidate.messages) - len(recorded.messages)
        return results

    async def _converse(
        self,
        client: Client,
        history: list[ChatMessage],
        tools: list[dict[str, Any]],
        playback: Playback,
        result: ReplayedTurn,
    ) -> list[ChatMessage]:
        """Returns the history with the candidate's answer."""
        answer = result.candidate.messages
        unfinished = TurnError(f"no final reply within {self.settings.max_steps} steps")

        def call_tool(call: Call) -> str:
            if len(answer) >= 2 * self.settings.max_steps:
                raise unfinished
            call = Call(call.name, call.arguments, f"step{result.start + len(answer):05}")
            answer.extend([Message("assistant", calls=(call,)), playback.answer(call)])
            return answer[-1].text

        for _ in range(self.settings.max_steps):
            known = len(answer)
            request = Request(history, tools, result.repeat, call_tool, result.conversation)
            reply = await client.ask(request, result.usage)
            # A cached reply of an agent with its own loop: make its calls again, and see that it was told the same.
            if len(answer) == known and any(short_hash(call_tool(step.call)) != step.result for step in reply.steps):
                raise NotCachedError("the cached reply was given to other tool results")
            message = _read(reply)
            results = [playback.answer(call) for call in message.calls]
            history = [*history, *map(write_message, answer[known:]), reply.message, *map(write_message, results)]
            answer += [message, *results]
            if reply.cut_off:
                raise TurnError("the reply was cut off by a token limit or a content filter")
            if not results:
                return history
        raise unfinished


def _read(reply: Reply) -> Message:
    try:
        return read_message(reply.message)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TurnError(f"the reply is not a chat message: {error!r}") from error
