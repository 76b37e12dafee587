"""The web app: which role reaches which page and action, and the guards around them."""

import functools
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import pydantic
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from configs.errors import UserError
from configs.limits import MAX_REQUEST_BYTES
from postedit.reports import pages
from postedit.review import crowd_routes, editor_routes, links, people
from postedit.review.session import Session

_PAGES = [*editor_routes.PAGES, *crowd_routes.PAGES]
_ACTIONS = {action.name: action for action in (*editor_routes.ACTIONS, *crowd_routes.ACTIONS)}
_OBJECT = pydantic.TypeAdapter(dict[str, Any])
_TEMPLATES = Path(__file__).with_name("templates")
# A page's address holds its token.
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'none'",
}


def application(session: Session, hosts: Collection[str]) -> Starlette:
    """`hosts` are the names that it may be reached under. No cookie is set, so no other site can use one."""

    def holder(token: str) -> people.Person | None:
        with session.store.transaction() as database:
            return links.holder(database, token)

    async def admitted(request: Request) -> people.Person:
        if re.sub(r":\d+$", "", request.headers.get("host", "").lower()) not in hosts:
            raise HTTPException(400, "This is not a name of the server. Start it with --public_host NAME.")
        if request.method == "POST" and request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
            raise HTTPException(403, "Another site cannot post here.")
        if not (person := await run_in_threadpool(holder, request.path_params["token"])):
            raise HTTPException(403, "This link is not valid, or no longer. Ask for a new one.")
        return person

    async def home(request: Request) -> Response:
        first = next(iter(_titles((await admitted(request)).role)))
        return RedirectResponse(f"/{request.path_params['token']}/{first}", headers=_HEADERS)

    async def page(request: Request) -> Response:
        role, name = (await admitted(request)).role, request.path_params["page"]
        if name not in _titles(role):
            raise HTTPException(404, "Your link has no such page.")
        return HTMLResponse(_page(role, name), headers=_HEADERS)

    async def action(request: Request) -> Response:
        person = await admitted(request)
        found = _ACTIONS.get(request.path_params["action"])
        if not found or person.role not in found.roles:
            raise HTTPException(404, "Your link has no such action.")
        desk, method = found.desk(session, person.name), _validating(found.method)
        try:
            arguments = _OBJECT.validate_json(await _body(request))
            result = await run_in_threadpool(lambda: method(desk, **arguments))
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            raise HTTPException(422, f"{' '.join(map(str, first['loc']))}: {first['msg']}.") from error
        except (UserError, OSError) as error:
            raise HTTPException(409, str(error)) from error
        session.changed.set()
        return JSONResponse(result, headers=_HEADERS)

    return Starlette(
        routes=[
            Route("/{token}/", home),
            Route("/{token}/api/{action}", action, methods=["POST"]),
            Route("/{token}/{page}", page),
        ]
    )


async def _body(request: Request) -> bytes:
    """A form of another site cannot send JSON, and its script must ask first, which nothing here answers."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send application/json.")
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > MAX_REQUEST_BYTES:
            raise HTTPException(413, f"The request is past the limit of {MAX_REQUEST_BYTES >> 20} MiB.")
    return bytes(body)


def _titles(role: str) -> dict[str, str]:
    return {page.name: page.title for page in _PAGES if role in page.roles}


@functools.cache
def _validating(method: Callable[..., Any]) -> Callable[..., Any]:
    return pydantic.validate_call(method)


@functools.cache
def _page(role: str, name: str) -> str:
    titles = _titles(role)
    return pages.render(_TEMPLATES / name, name=titles[name], page=name, titles=titles)
