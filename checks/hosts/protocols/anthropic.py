"""Anthropic's Messages API."""

import json
from collections.abc import Iterator

from hosts.protocols import Protocol, Response, named_events
from hosts.script import Json, Reply, Request, all_text

Event = tuple[str, dict[str, Json]]


class Anthropic(Protocol):
    def parse(self, path: str, body: Json) -> Request | None:
        if path != "/v1/messages":
            return None
        results = []
        for message in body["messages"]:
            if isinstance(message["content"], str):
                continue
            for block in message["content"]:
                if block["type"] == "tool_result":
                    results.append(all_text(block.get("content")))
        return Request(body, [tool["name"] for tool in body.get("tools", [])], results)

    def render(self, path: str, request: Request, reply: Reply, serial: int) -> Response:
        return named_events(_message(request.body["model"], reply, serial))


def _message(model: str, reply: Reply, serial: int) -> Iterator[Event]:
    usage = {"input_tokens": reply.context_tokens, "output_tokens": 1}
    header = {
        "type": "message",
        "id": f"msg_{serial}",
        "model": model,
        "role": "assistant",
        "content": [],
        "usage": usage,
    }
    yield "message_start", {"message": header}
    yield from _block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})
    stop_reason = "end_turn"
    if reply.call:
        stop_reason = "tool_use"
        yield from _block(
            1,
            {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.call.name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(reply.call.arguments)},
        )
    yield "message_delta", {"delta": {"stop_reason": stop_reason}, "usage": usage}
    yield "message_stop", {}


def _block(index: int, empty: Json, content: Json) -> Iterator[Event]:
    yield "content_block_start", {"index": index, "content_block": empty}
    yield "content_block_delta", {"index": index, "delta": content}
    yield "content_block_stop", {"index": index}
