"""The names by which the server may be addressed.

Another site can point a name of its own at this machine (DNS rebinding), so names must be known beforehand. An IP
address cannot be rebound.
"""

import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Hosts:
    proxied: frozenset[str] = frozenset()
    """From APILOOM_ALLOWED_HOSTS. A proxy may serve pages under these names and forward them under another."""
    own: frozenset[str] = frozenset({"localhost"})
    any_address: bool = False

    @classmethod
    def of(cls, listening_on: str, allowed: str) -> "Hosts":
        proxied = frozenset(filter(None, (_name_in(entry.strip()) for entry in allowed.split(","))))
        if is_loopback(listening_on):
            return cls(proxied)
        return cls(proxied, frozenset({"localhost", listening_on.lower(), socket.gethostname().lower()}), True)

    def accepts(self, host: str) -> bool:
        """`host` is a Host header."""
        name = _name_in(host)
        if name in self.own or name in self.proxied:
            return True
        try:
            return ip_address(name).is_loopback or self.any_address
        except ValueError:
            return False

    def accepts_origin(self, origin: str, host: str) -> bool:
        """Another port of this machine is another site."""
        scheme, _, address = origin.lower().partition("://")
        return scheme in ("http", "https") and (address == host.lower() or _name_in(address) in self.proxied)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _name_in(address: str) -> str:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        return "" if "@" in parts.netloc else parts.hostname or ""
    except ValueError:
        return ""
