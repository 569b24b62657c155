"""The addresses at which phones could reach this computer."""

import ipaddress
import os
import socket

import ifaddr

from marchland.errors import MarchlandError

LOOPBACK = "127.0.0.1"
PORT = 8371
"""The same each time, so that links still work after a restart."""


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses on private networks, the likeliest for a home's Wi-Fi first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    addresses = (ipaddress.IPv4Address(text) for text in dict.fromkeys(found))
    usable = [
        str(each) for each in addresses if each.is_private and not (each.is_loopback or each.is_link_local)
    ]
    return sorted(usable, key=lambda text: (not text.startswith("192.168."), text.startswith("172.")))


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "this computer has no such address"
        raise MarchlandError(f"cannot listen on {host}, port {port}: {cause}") from None


def url_of(listener: socket.socket) -> str:
    """Where it listens on every address, the likeliest of them."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = next(iter(local_addresses()), LOOPBACK)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
