"""The route that gives the project's wheels."""

import hashlib

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from beggar_coordinator.software.offered import OfferedWheels
from beggar_coordinator.software.wheel import FOLDER


def wheel_route(wheels: OfferedWheels) -> Route:
    def download(request: Request) -> Response:  # Starlette runs it in a thread, as a call may read or pack
        if (data := wheels.read(f"{FOLDER}/{request.path_params['rest']}")) is None:
            return PlainTextResponse("That install line is too old: the Join page has a new one.", 404)
        tag = hashlib.sha256(data).hexdigest()
        headers = {"ETag": f'"{tag}"', "Cache-Control": "no-cache"}
        if tag in request.headers.get("if-none-match", ""):
            return Response(None, 304, headers)
        return Response(data, headers=headers, media_type="application/octet-stream")

    return Route(f"/{FOLDER}/{{rest:path}}", download)
