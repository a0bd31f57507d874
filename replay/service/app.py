"""The ASGI application."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from replay.errors import ReplayError
from replay.service import description
from replay.service.admission import Admission
from replay.service.answers import json_answer, overloaded, refusal
from replay.service.routes import guard, logs, stored, work_of
from replay.service.settings import Settings
from replay.service.work import Work

_router = APIRouter()


def create_app(settings: Settings) -> FastAPI:
    work = Work(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with work.workers:
            work.writer.start()
            yield
            work.writer.stop()

    app = FastAPI(
        title="replay",
        version=version("saiddone"),
        description="Checks what a tool-using assistant said against what it did.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from the network
        redoc_url=None,
        telemetry={"auto_configure": False},  # the exporter's address in the environment may be this service's
    )
    app.state.work = work
    for router in (logs.router, guard.router, stored.router, _router):
        app.include_router(router)
    for kind in (HTTPException, RequestValidationError, ReplayError, sqlite3.OperationalError, Exception):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Admission, settings=settings)
    document = app.openapi()  # which FastAPI keeps
    document["components"]["schemas"] |= description.SCHEMAS
    if settings.token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return app


@_router.get("/healthz")
async def health(request: Request) -> Response:
    """Status 200 while the service can take requests."""
    alive = work_of(request).writer.alive
    return json_answer({"status": "ok" if alive else "not writing"}, 200 if alive else 503)


@_router.get("/", include_in_schema=False)
@_router.get("/docs", include_in_schema=False)
def docs(request: Request) -> Response:
    return HTMLResponse(description.page(request.app.openapi()))


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            answer = error
        case RequestValidationError():
            answer = HTTPException(400, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()))
        case ReplayError():
            answer = HTTPException(400, str(error))
        case sqlite3.OperationalError():
            answer = overloaded(503, f"the store cannot be written: {error}")
        case _:
            answer = HTTPException(500, "internal error; the service's standard error shows where")
    return refusal(request.headers, answer)
