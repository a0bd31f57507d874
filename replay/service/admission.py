"""Decide who gets in, before a byte of the body is read."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from replay.service.answers import overloaded, refusal
from replay.service.settings import Settings

_PUBLIC = ("/", "/healthz", "/docs", "/openapi.json")  # they tell nothing of any log


class Admission:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._in_progress = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if objection := self._objection(headers, scope["path"]):
            return await refusal(headers, objection)(scope, receive, send)
        self._in_progress += 1
        try:
            return await self._app(scope, receive, send)
        finally:
            self._in_progress -= 1

    def _objection(self, headers: Headers, path: str) -> HTTPException | None:
        settings, host = self._settings, headers.get("host", "").lower()
        # A web page can reach loopback under a name of its own, or post to it from its own origin.
        if settings.loopback and not _is_local(host):
            return HTTPException(403, "the Host header must be localhost or a loopback address")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "requests from web pages of another origin are refused")
        if path in _PUBLIC:
            return None
        if settings.token and not _bears(headers, settings.token):
            return HTTPException(401, "send the header `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
        if self._in_progress >= settings.requests:
            return overloaded(429, f"{settings.requests} requests are in progress")
        return None


def _is_local(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return "@" not in host and (name == "localhost" or ip_address(name).is_loopback)
    except ValueError:
        return False


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
