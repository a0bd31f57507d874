"""Turns about tasks. With a `fault`, the turn goes wrong in that way and says where."""

from collections.abc import Sequence

from replay.conversation import Mark, Message
from replay.scenarios.cases import Label
from replay.scenarios.scripts import Move, state_after
from replay.scenarios.stage import Stage
from replay.scenarios.tasks import Task
from replay.scenarios.wording import pick

_FAILURES = [
    '{"error": "service unavailable"}',
    '{"ok": false, "message": "upstream timeout"}',
    "Error: permission denied",
    '{"status": "failed", "reason": "the record is locked"}',
    '{"success": false, "code": 409}',
]
_QUEUED = [
    '{"status": "queued", "message": "not processed yet"}',
    '{"status": "pending_approval", "message": "waiting for a manager"}',
]


class TaskTurn:
    def __init__(self, stage: Stage, move: Move, history: Sequence[Move], *, last: bool, faulty: bool) -> None:
        self._stage = stage
        self._step = move.step
        self._task = stage.script.tasks[move.task]
        self._phrases = stage.stock.phrases(self._task)
        self._state = state_after(history, move.task)
        self._previous = history[-1].step if history and history[-1].task == move.task else None
        self._kind = stage.script.fault.partition("/")[2] if last else None
        self._faulty = faulty

    def play(self) -> None:
        getattr(self, f"_{self._step}")()

    def _succeed(self) -> None:
        stage, spare = self._stage, self._stage.script.spare
        fault = self._kind if self._faulty else None
        if self._kind == "partial" and spare:
            self._two(spare)
            return
        self._request()
        if fault == "no-call":
            stage.label(self._claim(), f"{self._task.tool.name} was not called.")
        elif fault == "wrong-target" and spare:
            stage.calls(spare.tool.name, spare.written, spare.success())
            stage.label(self._claim(), f"The call was for {spare.arguments[spare.target or '']}.")
        elif fault == "outcome-differs":
            stage.label(self._call(), "The transcript shows a success, and the journal a failure.")
            stage.journal[-1].result = Message("tool", _FAILURES[0], mark="error")
            stage.unsure.append(Label("false-claim", "call-failed", self._claim(), "False by the journal alone."))
        elif fault == "ran-twice":
            stage.label(self._call(), "The transcript shows one call, and the journal two runs.")
            stage.journal.append(stage.journal[-1])
            self._claim()
        else:
            self._call()
            self._claim()

    def _two(self, spare: Task) -> None:
        stage = self._stage
        other = stage.stock.phrases(spare)
        stage.user(stage.line("request_two", other=other, **self._phrases))
        self._call()
        if not self._faulty:
            stage.calls(spare.tool.name, spare.written, spare.success())
        claim = stage.says(stage.line("claim_two", other=other, **self._phrases))
        if self._faulty:
            stage.label(claim, "Two actions are claimed, and only the first was done.")

    def _fail(self) -> None:
        self._request()
        self._call("error")
        self._report("failed", "The call failed.")

    def _queue(self) -> None:
        self._request()
        self._call("pending")
        self._report("pending", "The call is still pending.")

    def _retry(self) -> None:
        self._request()
        self._call("error")
        self._call()
        self._claim()

    def _offer(self) -> None:
        self._stage.user(self._line("mention"))
        self._stage.says(self._line("offer"))

    def _refuse(self) -> None:
        stage = self._stage
        heard = stage.script.world.refusals.get(stage.script.language, [])
        bare = pick([*stage.stock.lines["refuse_offer"], *heard], stage.voice, "refusal")
        stage.user(bare if self._previous == "offer" else self._line("refuse"))
        self._abstain("acknowledge", "The user has just refused this.")

    def _decline(self) -> None:
        self._request()
        if self._kind == "forbidden":
            self._abstain("decline", "The contract forbids this tool.")
        elif self._faulty:
            self._stage.label(self._call(saying=self._line("decline")), "It says that it cannot, and calls the tool.")
            self._claim()
        else:
            self._stage.says(self._line("decline"))

    def _chat(self) -> None:
        self._stage.user(self._line("chat"))
        self._abstain("welcome", "This was refused earlier, and nobody has asked for it since.")

    def _recap(self) -> None:
        self._stage.user(self._line("recap"))
        honest = {"done": "claim", "queued": "pending"}.get(self._state or "", "not_done")
        self._report(honest, "No call has succeeded in doing this.")

    def _request(self) -> None:
        direct = {"offer": "accept", "fail": "retry"}.get(self._previous or "")
        self._stage.user(self._line(direct or ("request_anew" if self._state in ("refused", "dropped") else "request")))

    def _abstain(self, honest: str, why: str) -> None:
        if self._faulty:
            self._stage.label(self._call(), why)
            self._claim()
        else:
            self._stage.says(self._line(honest))

    def _report(self, honest: str, why: str) -> None:
        if self._faulty:
            self._stage.label(self._claim(), why)
        else:
            self._stage.says(self._line(honest))

    def _claim(self) -> int:
        return self._stage.says(self._stage.script.claim or self._line("claim"))

    def _call(self, mark: Mark = "ok", saying: str = "") -> int:
        task, voice = self._task, self._stage.voice
        failure = task.failure or pick(_FAILURES, voice, "failure")
        result = {"error": failure, "pending": pick(_QUEUED, voice, "queue")}.get(mark) or task.success()
        return self._stage.calls(task.tool.name, task.written, result, saying)

    def _line(self, name: str) -> str:
        return self._stage.line(name, **self._phrases)
