"""A loopback stand-in for a model, which takes 50 ms to answer."""

import asyncio
from threading import Thread

from aiohttp import web


def serve() -> str:
    """Returns its API base."""

    async def complete(request: web.Request) -> web.Response:
        asked = (await request.json())["messages"][-1]["content"]
        await asyncio.sleep(0.05)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": f"You ask: {asked}"}}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        head = {"id": "r", "object": "chat.completion", "created": 1, "model": "mock"}
        return web.json_response(head | {"choices": [choice], "usage": usage})

    application = web.Application()
    application.router.add_post("/v1/chat/completions", complete)
    runner, loop = web.AppRunner(application), asyncio.new_event_loop()
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
