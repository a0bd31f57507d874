"""Bind an address and serve until stopped."""

import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address

import uvicorn

from replay.errors import ReplayError
from replay.service.app import create_app
from replay.service.settings import Settings

_SHUTDOWN_SECONDS = 10


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the service's URL once connections are taken. Port 0 picks a free one."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        loopback = ip_address(address[0]).is_loopback
        if not loopback and not settings.token:
            raise ReplayError(f"{host} can be reached from other machines, so it needs a token; set REPLAY_TOKEN")
        app = create_app(replace(settings, loopback=loopback))
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise ReplayError(f"cannot listen on {host}:{port}: {error}; --host and --port choose another") from error
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own
        name, port = listener.getsockname()[:2]
        announce(f"http://[{name}]:{port}" if family == socket.AF_INET6 else f"http://{name}:{port}")
        uvicorn.Server(config).run([listener])
