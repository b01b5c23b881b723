"""A model on loopback that answers from a script and keeps what it is sent."""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from hosts.protocols import Protocol, Response
from hosts.script import Exchange, Json, Reply, Request

# The answer to whatever is no turn of the conversation, such as a request for a title or a summary.
SIDE_ANSWER = "So far the two of them have talked about the parcel service."


class Model(ThreadingHTTPServer):
    def __init__(self, protocol: Protocol, is_turn: Callable[[Request], bool]) -> None:
        super().__init__(("127.0.0.1", 0), _Endpoint)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.turns: list[Exchange] = []
        self.side_requests: list[Request] = []
        self.received: list[Json] = []
        self._protocol = protocol
        self._is_turn = is_turn
        self._script: deque[Reply] = deque()
        self._side_answer = SIDE_ANSWER
        self._serial = 0
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def begin(self, script: Iterable[Reply], side_answer: str = SIDE_ANSWER) -> None:
        """Forgets the last session, and takes the script for the next."""
        with self._lock:
            self._script = deque(script)
            self._side_answer = side_answer
            self.turns = []
            self.side_requests = []
            self.received = []

    def respond(self, path: str, body: Json) -> Response | None:
        with self._lock:
            self.received.append({"path": path, "body": body})
            request = self._protocol.parse(path, body)
            if request is None:
                return None
            reply = Reply(self._side_answer)
            if self._is_turn(request):
                reply = self._script.popleft() if self._script else Reply("That is all.")
                self.turns.append(Exchange(request, reply))
            else:
                self.side_requests.append(request)
            self._serial += 1
            return self._protocol.render(path, request, reply, self._serial)


class _Endpoint(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.respond(urlsplit(self.path).path, body)
        if response is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", response.content_type)
        self.end_headers()
        self.wfile.write(response.body.encode())

    def do_GET(self) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the server's access log off the terminal."""
