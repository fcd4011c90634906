"""The engine that volunteers' browsers run: having it compiled once, and serving it."""

import asyncio
import logging
import sys
from asyncio.subprocess import DEVNULL, PIPE
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from beggar.errors import BeggarError
from beggar_coordinator.service import Chore

log = logging.getLogger(__name__)

_URL_FOLDER = "volunteer"
_SHADER = files("beggar.engine.sieves.webgpu") / "sieve.wgsl"  # the one that the installed client runs
_QUIET_START_SECONDS = 10.0  # a coordinator's own kernels and samples come first
_RETRY_SECONDS = 600.0


def _modules() -> list[Path]:
    from beggar.engine.browser.modules import module_paths  # it imports numba, which takes a moment

    return module_paths()


async def compiled_modules() -> list[Path]:
    """The WebAssembly files. If the cache lacks them, a child process takes some seconds to make them."""
    modules = await asyncio.to_thread(_modules)
    if not all(map(Path.exists, modules)):
        log.info("Compiling the engine for browsers. This takes some seconds, and is done once.")
        command = sys.executable, "-P", "-m", "beggar.engine.browser", modules[0].parent
        child = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE)
        said = (await child.communicate())[1].decode(errors="replace").splitlines()
        if child.returncode:
            cause = said[-1] if said else f"status {child.returncode}"
            raise BeggarError(f"the engine for browsers could not be compiled ({cause})")
    return modules


async def _serve_shader(_: Request) -> Response:
    return PlainTextResponse(_SHADER.read_bytes(), media_type="text/wgsl")


class BrowserEngine:
    """The browsers' engine, compiled soon after the server starts, or for a visitor who comes sooner."""

    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()
        self._has_failed = False  # then only the chore tries again, so that visitors cannot keep a core busy
        self.routes = [
            Route(f"/{_URL_FOLDER}/{{name}}.wasm", self._serve),
            Route(f"/{_URL_FOLDER}/{_SHADER.name}", _serve_shader),
        ]
        self.chore = Chore("compile the engine for browsers", self._prepare, _RETRY_SECONDS)

    async def _folder(self) -> Path | None:
        async with self._one_at_a_time:
            try:
                return None if self._has_failed else (await compiled_modules())[0].parent
            except BeggarError as error:
                log.error("Visitors cannot search in their browsers, as %s.", error)
                self._has_failed = True
                return None

    async def _prepare(self) -> None:
        await asyncio.sleep(_QUIET_START_SECONDS)
        self._has_failed = False
        await self._folder()

    async def _serve(self, request: Request) -> Response:
        if folder := await self._folder():
            name = f"{request.path_params['name']}.wasm"
            return await StaticFiles(directory=folder).get_response(name, request.scope)
        return PlainTextResponse("The engine for browsers could not be compiled.\n", 503)
