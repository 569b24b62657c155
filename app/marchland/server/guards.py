"""What every request passes through: who may send it, how often, and how a refusal is answered."""

import ipaddress
import logging
import socket
from collections.abc import Mapping
from urllib.parse import urlsplit

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from aiolimiter import AsyncLimiter

from marchland import limits
from marchland.errors import MarchlandError
from marchland.server.saving import NotSaved
from marchland.server.views import OutOfDate
from marchland.wording import capitalised

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MOST_SENDERS = 4_096


class Rates:
    """Counts requests by seat, or by address for those that come with no seat's link."""

    def __init__(self) -> None:
        self._buckets: dict[str, AsyncLimiter] = {}

    async def count(self, sender: str, in_ten_seconds: int) -> None:
        if len(self._buckets) > _MOST_SENDERS:
            self._buckets.clear()
        bucket = self._buckets.get(sender) or self._buckets.setdefault(
            sender, AsyncLimiter(in_ten_seconds, 10)
        )
        if not bucket.has_capacity():
            raise web.HTTPTooManyRequests(
                text="Too many requests. Wait a moment.", headers={"Retry-After": "1"}
            )
        await bucket.acquire()


def guard(host: str) -> Middleware:
    """`host` is what the server was told to listen on."""
    machine = socket.gethostname().lower()
    own_names = {"localhost", host.lower(), machine, f"{machine}.local"}

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check_sender(request, own_names)
            response = await handler(request)
        except web.HTTPRequestEntityTooLarge:
            response = _refusal(413, f"a request may have {limits.REQUEST_BYTES:,} bytes")
        except web.HTTPException as error:
            response = _refusal(error.status, error.text or error.reason, error.headers)
        except NotSaved:
            response = _refusal(503, "the host cannot save the game just now, so nothing was changed")
        except OutOfDate as error:
            response = _refusal(409, str(error))
        except (MarchlandError, msgspec.MsgspecError) as error:
            response = _refusal(400, str(error))
        except ConnectionError:
            response = _refusal(400, "the request was cut short")
        except Exception:
            logging.getLogger(__name__).exception("A phone's request failed.")
            response = _refusal(500, "something went wrong at the host")
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return guarded


def _check_sender(request: web.Request, own_names: set[str]) -> None:
    """Refuse another site's page, also where its name has been pointed at this machine."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    from_elsewhere = origin not in (None, f"http://{request.host}") or (
        request.method != "GET" and site not in (None, "same-origin")
    )
    if from_elsewhere or not _is_own(request.host, own_names):
        raise web.HTTPForbidden(text="only the game's own page may send this")


def _is_own(address: str, own_names: set[str]) -> bool:
    try:
        name = urlsplit(f"//{address}").hostname or ""
        return name in own_names or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _refusal(status: int, reason: str, headers: Mapping[str, str] | None = None) -> web.Response:
    kept = {key: value for key, value in (headers or {}).items() if key in ("Allow", "Retry-After")}
    return web.Response(status=status, text=f"{capitalised(reason).removesuffix('.')}.\n", headers=kept)
