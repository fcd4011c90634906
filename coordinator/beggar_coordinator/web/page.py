"""Serving the page."""

import os
from pathlib import Path
from typing import Any

from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from beggar_coordinator.web.site_files import INDEX, SITE, fix_media_types, index_html, site_paths

# A browser asks whether each file has changed, or after an upgrade it could mix old scripts with new.
_ASK_AGAIN = {"Cache-Control": "no-cache"}


class _Files(StaticFiles):
    """The site's own files, and none that merely lies in its folder."""

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        return super().lookup_path(path) if Path(path).as_posix() in site_paths() else ("", None)

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_ASK_AGAIN)
        return response


def page_routes(name: str | None = None, description: str | None = None) -> list[Route]:
    """They take every path, so they go last."""
    fix_media_types()
    html = index_html(name, description)

    async def index(_: Request) -> Response:
        return HTMLResponse(html, headers=_ASK_AGAIN)

    files = Route("/{file:path}", GZipMiddleware(_Files(directory=SITE), compresslevel=6), methods=["GET"])
    return [Route("/", index), Route(f"/{INDEX}", index), files]
