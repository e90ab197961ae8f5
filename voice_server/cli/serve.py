"""`voice-tutor serve`."""

import errno
import gc
import signal
import socket
from argparse import Namespace
from types import FrameType

import uvicorn
from starlette.responses import Response

from voice_server import limits
from voice_server.api.app import create_app
from voice_server.call.transport import BoundedSocket
from voice_server.cli.lan import CERTIFICATE_PATH, Lan, prepare_lan
from voice_server.cli.process import prepare, run_loop
from voice_server.engines.build import Embedded, load_embedded
from voice_server.errors import SetupError
from voice_server.node import Node, open_node
from voice_server.settings import Settings

_REQUESTS_FINISH_S = 3


class Server(uvicorn.Server):
    """Uvicorn closes every socket as soon as it is told to stop, so the calls are drained first."""

    def __init__(self, node: Node, lan: Lan | None = None) -> None:
        app = create_app(node)
        if lan:
            certificate = Response(lan.authority_der, media_type="application/x-x509-ca-cert")
            app.add_route(CERTIFICATE_PATH, lambda _: certificate, include_in_schema=False)
        config = uvicorn.Config(
            app,
            ssl_certfile=lan.server_file if lan else None,
            lifespan="off",
            ws=BoundedSocket,
            log_config=None,
            access_log=False,
            server_header=False,
            # Above our own limit, so that a frame somewhat too large gets a named error.
            ws_max_size=8 * limits.FRAME_BYTES,
            ws_per_message_deflate=False,
            timeout_keep_alive=95,  # Longer than a proxy's, which would else reuse a closed socket.
            timeout_graceful_shutdown=_REQUESTS_FINISH_S,
        )
        super().__init__(config)
        self._node = node
        self._drain_s = node.settings.drain_seconds

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Whoever presses Ctrl-C does not want to wait.
        self.stop(drain_s=0 if sig == signal.SIGINT else self._drain_s)

    def stop(self, *, drain_s: float) -> None:
        self._drain_s = drain_s
        self._node.gateway.draining = self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._node.gateway.drain(lambda: self._drain_s)
        await super().shutdown(sockets)


def run(args: Namespace, settings: Settings) -> None:
    if args.hosted and not settings.admin_token:
        raise SetupError("With --hosted no token is printed. Set TUTOR_ADMIN_TOKEN.")
    host = args.host or ("0.0.0.0" if args.lan else "127.0.0.1")
    with bind(host, settings.port if args.port is None else args.port) as listener:
        prepare(settings, hosted=args.hosted)
        lan = prepare_lan(settings.data_dir, args.host) if args.lan else None
        with load_embedded(settings) as embedded:
            run_loop(_serve(args, settings, embedded, listener, lan))


def bind(host: str, port: int) -> socket.socket:
    """Before the slow part of the start, so that a taken port is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, proto=socket.IPPROTO_TCP)  # Else asyncio leaves Nagle on.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is in use. Stop what uses it, or pass --port.") from None
        raise SetupError(
            f"Cannot listen on {host}:{port} ({error}). Check --host and --port."
        ) from None
    return listener


async def _serve(
    args: Namespace,
    settings: Settings,
    embedded: Embedded,
    listener: socket.socket,
    lan: Lan | None,
) -> None:
    async with open_node(settings, embedded, reviews=not args.no_worker) as node:
        server = Server(node, lan)
        gc.freeze()  # A full collection of all that was loaded would stall every call.
        listener.listen(server.config.backlog)
        if not args.hosted:
            await _greet(node, *listener.getsockname()[:2], lan=lan)
        await server.serve([listener])


async def _greet(node: Node, host: str, port: int, *, lan: Lan | None) -> None:
    host = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    origin = f"https://{lan.address}:{port}" if lan else f"http://{host}:{port}"
    link = f"{origin}/#token={await node.identity.welcome_token()}"
    if lan:
        # A code that a class will scan must not sign them all in as the operator.
        print(lan.instructions(origin, origin if await node.stores.learners.any_minor() else link))
    print(f"\nReady. Open this link to talk to the tutor:\n\n  {link}\n", flush=True)
    if admin_token := await node.identity.first_admin_token():
        print(
            f"Admin token, shown only now (`voice-tutor token` replaces it):\n\n  {admin_token}\n",
            flush=True,
        )
