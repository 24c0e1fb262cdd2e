"""The routes. Each hands its request to a worker, and every failure is `{"error": "..."}`."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response, status
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from hybridsp.errors import HybridspError
from hybridsp.server import messages
from hybridsp.server.guards import Guard, refusal
from hybridsp.server.service import Reply, Service
from hybridsp.server.settings import MAX_BODY_BYTES, Settings
from hybridsp.server.workers import Workers

_STATIC = Path(__file__).with_name("static")
_BAD_INPUT = status.HTTP_422_UNPROCESSABLE_CONTENT


def create_app(settings: Settings, workers: Workers) -> FastAPI:
    app = FastAPIOffline(
        redoc_url=None,
        title="hybridsp",
        version=version("hybridsp"),
        summary="Turn a question into a logical form and run it on a knowledge base.",
        responses={_BAD_INPUT: {"model": messages.Failure, "description": "Bad input"}},
        exception_handlers={
            HybridspError: _bad_input,
            RequestValidationError: _bad_request,
            HTTPException: _refused,
        },
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Guard, hosts=settings.hosts)
    app.mount("/static", StaticFiles(directory=_STATIC))

    async def reply(task: Callable[..., Reply], *arguments: object) -> Response:
        return Response(await workers.run(task, *arguments), media_type="application/json")

    @app.post("/parse", response_model=messages.Parsed)
    async def parse(request: messages.Parsing) -> Response:
        """Answer a question, as `hybridsp parse --json` does."""
        return await reply(Service.parse, request)

    @app.post("/execute", response_model=messages.Executed)
    async def execute(request: messages.Executing) -> Response:
        """Run a form, as `hybridsp execute --json` does."""
        return await reply(Service.execute, request)

    @app.post("/teach", response_model=messages.Taught)
    async def teach(request: messages.Teaching) -> Response:
        """Add an example to the file that `--teach` names."""
        return await reply(Service.teach, request)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy the workers are."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/page/overview", include_in_schema=False)
    async def overview() -> Response:
        return await reply(Service.overview)

    @app.post("/page/ask", include_in_schema=False)
    async def ask(request: messages.Asking) -> Response:
        return await reply(Service.ask, request)

    return app


async def _bad_input(_: Request, error: HybridspError) -> Response:
    return refusal(_BAD_INPUT, str(error))


async def _bad_request(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    field = ".".join(part for part in first["loc"][1:] if isinstance(part, str))
    return refusal(_BAD_INPUT, f"{field or 'the body'}: {first['msg']}")


async def _refused(_: Request, error: HTTPException) -> Response:
    return refusal(error.status_code, error.detail, dict(error.headers or {}))
