"""Proxies, as people and systems name them. Every connection, websocket or HTTP, finds its own here.

Every command imports this, so the slow imports wait until they are needed.
"""

from urllib.parse import urlsplit

# The kinds of proxy to look for, as in `https_proxy`. RFC 6455 advises this order, as the later ones
# are the likelier to break a websocket.
_KINDS = {"http": ("ws", "socks", "https", "http", "all"), "https": ("wss", "socks", "https", "all")}
_SOCKS_PORT = 1080


def proxy_url(text: str) -> str:
    """In the form that both websockets and httpx read alike. Raises ValueError if it names no proxy."""
    from websockets.exceptions import InvalidProxy
    from websockets.proxy import parse_proxy

    text = text.strip()
    parts = urlsplit(text if "://" in text else f"http://{text}")
    if parts.scheme in ("socks", "socks5", "socks5h"):  # with the h, the proxy looks up host names
        port = "" if parts.port else f":{_SOCKS_PORT}"
        parts = parts._replace(scheme="socks5h", netloc=parts.netloc + port)
    try:
        parse_proxy(parts.geturl())
    except InvalidProxy as error:
        raise ValueError(error.msg) from None
    return parts.geturl()


def system_proxy(url: str) -> str | None:
    """The proxy that the usual variables, or else the system's settings, name for this URL."""
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    kind = next((kind for kind in _KINDS[parts.scheme] if proxies.get(kind)), None)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    # macOS matches its exceptions against all that it is given, and `no_proxy` may name a port.
    if not kind or any(map(proxy_bypass, (f"{parts.hostname}", f"{parts.hostname}:{port}"))):
        return None
    # macOS gives its SOCKS proxy an http:// address.
    text = f"socks://{proxies[kind].split('://')[-1]}" if kind == "socks" else proxies[kind]
    try:
        return proxy_url(text)
    except ValueError as error:
        raise ValueError(f"{kind}_proxy names no proxy ({error}); correct it, or see --proxy") from None
