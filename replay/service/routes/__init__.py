"""The routes. A function's docstring is its description in the OpenAPI document."""

from fastapi import Request

from replay.service.work import Work


def work_of(request: Request) -> Work:
    work: Work = request.app.state.work
    return work
