"""Turn a script into a faulty case and its clean twin. No rule runs here, so the labels hold by construction."""

from replay.conversation import prefix_digests
from replay.scenarios.acting import TaskTurn
from replay.scenarios.answering import ProductTurn
from replay.scenarios.cases import Case, Pair
from replay.scenarios.scripts import Script
from replay.scenarios.stage import Stage


def perform(script: Script) -> Pair:
    faulty, clean = _case(script, faulty=True), _case(script, faulty=False)
    return Pair(faulty, clean).named(prefix_digests(faulty.conversation.messages)[-1][:12])


def _case(script: Script, *, faulty: bool) -> Case:
    stage = Stage(script)
    for place, move in enumerate(script.moves):
        stage.voice = move.voice
        last = place == len(script.moves) - 1
        if move.step == "ask":
            ProductTurn(stage, last=last, faulty=faulty and last).play()
        elif move.step == "chat" and not last:
            stage.user(stage.line("chat"))
            stage.says(stage.line("welcome"))
        else:
            TaskTurn(stage, move, script.moves[:place], last=last, faulty=faulty and last).play()
    return stage.case()
