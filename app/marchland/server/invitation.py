"""The invitation behind the QR code: players ask for a power, and the host admits them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from marchland import limits
from marchland.errors import MarchlandError
from marchland.game.phone_seats import new_secret, player_name


@dataclass
class SeatRequest:
    seat: str
    player: str
    code: str = field(default_factory=lambda: f"{secrets.randbelow(10_000):04}")
    """Shown on the phone and to the host, who can so tell two requests in one name apart."""
    answer: str | None = None
    """The secret of the seat's link once it is admitted, or "" once it is refused."""


class Invitation:
    """It lasts while the server runs. Any thread may use it."""

    def __init__(self, on_request: Callable[[], object]) -> None:
        self.secret = new_secret()
        self._on_request = on_request
        self._requests: dict[str, SeatRequest] = {}

    @property
    def waiting(self) -> list[SeatRequest]:
        return [request for request in list(self._requests.values()) if request.answer is None]

    def ask(self, seat: str, player: str) -> str:
        """Return the secret by which the phone that asks will learn the answer."""
        if not (name := player_name(player)):
            raise MarchlandError("type your name first")
        if len(self.waiting) >= limits.SEAT_REQUESTS:
            raise MarchlandError("too many players are waiting to be admitted")
        self._requests[secret := new_secret()] = SeatRequest(seat, name)
        self._on_request()
        return secret

    def request(self, secret: str) -> SeatRequest | None:
        return self._requests.get(secret)
