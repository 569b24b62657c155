"""What a record keeps for phones: each seat's link, its player's name, and its vote for a draw."""

import secrets

from msgspec.structs import replace

from marchland import limits
from marchland.errors import MarchlandError
from marchland.game.record import Record


def new_secret() -> str:
    """192 random bits, as text that may stand in a URL."""
    return secrets.token_urlsafe(24)


def with_link(record: Record, seat: str, secret: str) -> Record:
    """An empty secret revokes the seat's link."""
    return replace(record, table=replace(record.table, links=_with(record.table.links, seat, secret)))


def seat_of(record: Record, secret: str) -> str | None:
    """Whose link this is. A seat that has been given to a bot is nobody's."""
    sent = secret.encode(errors="replace")
    seats = [seat for seat, kept in record.table.links.items() if secrets.compare_digest(kept.encode(), sent)]
    return next((seat for seat in seats if seat not in record.table.bots), None)


def player_name(typed: str) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in typed).split())
    if len(name) > limits.PLAYER_NAME:
        raise MarchlandError(f"a name may have {limits.PLAYER_NAME} characters")
    return name


def with_player(record: Record, seat: str, name: str) -> Record:
    players = _with(record.table.players, seat, player_name(name))
    return replace(record, table=replace(record.table, players=players))


def with_vote(record: Record, seat: str, for_draw: bool) -> Record:
    votes = {*record.progress.votes, seat} if for_draw else {*record.progress.votes} - {seat}
    return replace(record, progress=replace(record.progress, votes=tuple(sorted(votes))))


def _with(values: dict[str, str], seat: str, value: str) -> dict[str, str]:
    return {key: kept for key, kept in (values | {seat: value}).items() if kept}
