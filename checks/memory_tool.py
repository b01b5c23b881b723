"""Drives the Python back end through the official SDK, against a scripted model on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from anthropic import Anthropic

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples/memory-tool"))

from floppy_memory import FloppyMemory

CHECKS = Path(__file__).resolve().parent
BINARY = str(Path(os.environ.get("FLOPPY_BINARY", CHECKS / "../target/debug/floppy")).resolve())
STEPS = json.loads((CHECKS / "memory-tool.json").read_text(encoding="utf-8"))


def scripted_message(number: int) -> dict[str, Any]:
    """The model's answer to the request with this number: a step, or else its last word."""
    name = f"step_{number}"
    if number < len(STEPS):
        block = {"type": "tool_use", "id": name, "name": "memory", "input": STEPS[number]["input"]}
    else:
        block = {"type": "text", "text": "Done."}
    return {
        "id": name,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [block],
        "stop_reason": "tool_use" if number < len(STEPS) else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def converse(tool: FloppyMemory) -> list[Any]:
    """Runs the script to its end, and gives each request that the model was sent."""
    requests: list[Any] = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.dumps(scripted_message(len(requests))).encode()
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response_only(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        Anthropic(base_url=url, api_key="made-up", max_retries=0).beta.messages.tool_runner(
            model="scripted",
            max_tokens=100,
            messages=[{"role": "user", "content": "Plan the migration."}],
            tools=[tool],
        ).until_done()
        server.shutdown()
    return requests


def check(home: Path) -> None:
    """Compares what the model was told with the script, and undoes the last write."""
    # The SDK and the binary must see none of this machine's settings.
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=path)
    notes = home / "notes"
    notes.mkdir()

    requests = converse(FloppyMemory("--dir", str(notes), binary=BINARY))

    assert requests[0]["tools"] == [{"type": "memory_20250818", "name": "memory"}]
    for step, request in zip(STEPS, requests[1:], strict=True):
        told = request["messages"][-1]["content"][0]
        assert told["content"] == step["result"], told
        assert told.get("is_error", False) == step.get("is_error", False), told
    subprocess.run([BINARY, "undo", "--dir", notes], check=True, stdout=subprocess.DEVNULL)
    assert (notes / "done/plan.xml").read_text(encoding="utf-8") == "<plan>\n移行\n</plan>\n"
    print(f"Memory tool: {len(STEPS)} commands through the Python SDK")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
