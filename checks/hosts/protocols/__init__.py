"""The vendors' model APIs, as far as the hosts use them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from hosts.script import Json, Reply, Request


@dataclass(frozen=True)
class Response:
    content_type: str
    body: str


class Protocol(ABC):
    @abstractmethod
    def parse(self, path: str, body: Json) -> Request | None:
        """The request for a completion, or nothing if the path asks for something else."""

    @abstractmethod
    def render(self, path: str, request: Request, reply: Reply, serial: int) -> Response:
        """The reply on the wire. `serial` differs for each one, and goes into its ids."""


def named_events(events: Iterable[tuple[str, dict[str, Json]]]) -> Response:
    """Server-sent events that give their type both as the event's name and in its data."""
    stream = ""
    for name, fields in events:
        stream += f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n"
    return Response("text/event-stream", stream)
