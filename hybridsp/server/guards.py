"""What keeps other sites out of a server that has no passwords."""

from collections.abc import Iterable

from fastapi import status
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hybridsp.server.settings import MAX_BODY_BYTES

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script. Its page shows none of the user's data.
_POLICY_OF_THE_DOCS = _POLICY.replace("'self'", "'self' 'unsafe-inline'", 1)


def refusal(code: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, code, headers)


class Guard:
    """A foreign Host header is how DNS rebinding reads from loopback, and a foreign Origin how a
    page elsewhere writes to it.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {host.lower().strip("[]") for host in (*_LOOPBACK, *hosts)} - {"0.0.0.0", ""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, is_docs = MutableHeaders(scope=message), scope["path"] == "/docs"
                headers["Content-Security-Policy"] = _POLICY_OF_THE_DOCS if is_docs else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-cache"
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        await (objection or self._app)(scope, receive, send_with_policy)

    def _objection(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host).strip("[]") not in self._hosts:
            message = "the Host header is not a name of this server; --allow-host adds one"
            return refusal(status.HTTP_400_BAD_REQUEST, message)
        if scope["method"] in ("GET", "HEAD"):
            return None
        is_own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not is_own_origin or headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return refusal(status.HTTP_403_FORBIDDEN, "a request from another site is refused")
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            message = "send JSON, with the header Content-Type: application/json"
            return refusal(status.HTTP_415_UNSUPPORTED_MEDIA_TYPE, message)
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:  # the app counts a chunked one
            message = f"the request is larger than the limit of {MAX_BODY_BYTES >> 10} KiB"
            return refusal(status.HTTP_413_CONTENT_TOO_LARGE, message)
        return None
