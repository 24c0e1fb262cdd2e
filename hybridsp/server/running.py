"""Starting and stopping the server."""

import signal
import socket
from contextlib import closing, suppress
from ipaddress import ip_address

import uvicorn

from hybridsp.progress import log
from hybridsp.server.app import create_app
from hybridsp.server.settings import Settings
from hybridsp.server.workers import Workers


def run(settings: Settings, host: str, port: int) -> None:
    """Until it is interrupted. A port in use or a bad model is an error before it serves."""
    is_ipv6 = ":" in host
    listener = socket.create_server(
        (host or "127.0.0.1", port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
    )
    # Or each reply's body would wait 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    # Uvicorn raises the signal again when it has shut down, and the workers must still be stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, closing(Workers(settings)) as workers, suppress(KeyboardInterrupt):
        workers.start()
        if not ip_address(address).is_loopback:
            log.warning("There are no passwords: whoever reaches this port can read the facts.")
        name = f"[{address}]" if is_ipv6 else address
        name = "localhost" if ip_address(address).is_unspecified else name
        config = uvicorn.Config(create_app(settings, workers), log_level="warning", ws="none")
        log.info("Serving on http://%s:%d", name, port)
        uvicorn.Server(config).run([listener])
