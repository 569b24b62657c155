"""The page's static files, which are the same for everyone and hold nothing of any game."""

import msgspec
from aiohttp import web

from marchland.bundled import resource

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def page(name: str) -> web.Response:
    if (path := next((each for each in resource("phone").iterdir() if each.name == name), None)) is None:
        raise web.HTTPNotFound(text="there is no such file")
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


async def static_file(request: web.Request) -> web.Response:
    return page(request.match_info["name"])


def json_response(value: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), content_type="application/json")
