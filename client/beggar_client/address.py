"""A project's URL."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from beggar.errors import InputError

_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}


@dataclass(frozen=True)
class Address:
    url: str  # of the project's web page, with no slash at the end
    fingerprint: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip().strip("'\"<>")
        try:
            parts = urlsplit(text if "://" in text else f"//{text}")
            scheme = parts.scheme or ("http" if parts.port else "https")
            is_url = scheme in _SCHEMES and parts.port != 0 and (parts.hostname or "").encode("idna")
        except ValueError:
            is_url = False
        if not is_url or re.search(r"\s", text):
            raise InputError(f"{text!r} is not a project's URL, such as https://beggar.example.org")
        fingerprint = parts.fragment.lower().replace(":", "")
        if fingerprint and not re.fullmatch("[0-9a-f]{32}", fingerprint):
            raise InputError(f"the fingerprint after # has 32 hex digits, unlike {parts.fragment!r}")
        path = re.sub(r"(/ws|/index\.html)?/*$", "", parts.path, count=1)
        return cls(f"{_SCHEMES[scheme]}://{parts.netloc.lower()}{path}", fingerprint or None)

    def __str__(self) -> str:
        return f"{self.url}/#{self.fingerprint}" if self.fingerprint else self.url

    @property
    def websocket(self) -> str:
        return f"ws{self.url.removeprefix('http')}/ws"

    @property
    def is_loopback(self) -> bool:
        return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", urlsplit(self.url).hostname or ""))
