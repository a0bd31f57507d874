"""Drive the app with real keys, and read its screen."""

import asyncio
from pathlib import Path

from replay_tui.app import ReplayApp

DB = Path("shop.db")


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        """Each key waits for the work that the one before it started."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, words):
        await self.pilot.press(*words)
        await self.settle()

    async def settle(self):
        """One step of the app starts the next, so it must be found idle several times running."""
        idle = 0
        while idle < 4:
            await self.pilot.pause(0.001)
            screen = self.app.screen
            busy = any(not worker.is_finished for worker in self.app.workers)
            unpainted = screen._layout_required or screen._repaint_required or screen._dirty_widgets
            idle = 0 if busy or unpainted else idle + 1

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def toasts(self):
        return "\n".join(toast.message for toast in self.app._notifications)

    @property
    def reading(self):
        return self.app.screen.reader.transcript.case.place.conversation


def drive(script, *, size=(80, 24), db=DB, **arguments):
    async def run():
        async with ReplayApp(db, **arguments).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            await script(user)

    asyncio.run(run())


def driven(**arguments):
    """Runs an `async def test_…(user)` against the app."""

    def decorate(script):
        return lambda: drive(script, **arguments)

    return decorate
