"""Ports, and the HTTP server that the REST API and the review pages run on."""

import socket
from typing import Any

import uvicorn

from configs.errors import UserError


def address(host: str, port: int) -> str:
    return f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}"


def refusal(wanted: str) -> UserError:
    return UserError(f"{wanted}: cannot listen there. Choose another port or --host.")


def bound(host: str, port: int) -> socket.socket:
    """Port 0 picks a free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except OSError as error:
        raise refusal(address(host, port)) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def http_server(application: Any, grace_seconds: int) -> uvicorn.Server:
    """It logs no requests, since their addresses and bodies are users' data."""
    quiet: dict[str, Any] = {
        "log_config": None,
        "log_level": "error",
        "access_log": False,
        "server_header": False,
    }
    return uvicorn.Server(
        uvicorn.Config(
            application, lifespan="off", proxy_headers=False, timeout_graceful_shutdown=grace_seconds, **quiet
        )
    )
