"""OpenAI's Responses API."""

import json

from hosts.protocols import Protocol, Response, named_events
from hosts.script import Json, Reply, Request, ToolCall, all_text


class OpenAi(Protocol):
    def parse(self, path: str, body: Json) -> Request | None:
        if path != "/v1/responses":
            return None
        tools = list(body.get("tools", []))
        results = []
        for item in body["input"]:
            match item.get("type"):
                case "additional_tools":
                    tools += item["tools"]
                case "custom_tool_call_output" | "function_call_output":
                    results.append(all_text(item["output"]))
        return Request(body, [tool.get("name", tool["type"]) for tool in tools], results)

    def render(self, path: str, request: Request, reply: Reply, serial: int) -> Response:
        message = {
            "type": "message",
            "id": f"msg_{serial}",
            "role": "assistant",
            "content": [{"type": "output_text", "text": reply.text}],
        }
        response = {"id": f"resp_{serial}"}
        usage = {
            "input_tokens": reply.context_tokens,
            "output_tokens": 1,
            "total_tokens": reply.context_tokens + 1,
        }
        events: list[tuple[str, dict[str, Json]]] = [
            ("response.created", {"response": response}),
            ("response.output_item.done", {"item": message}),
        ]
        if reply.call:
            events.append(("response.output_item.done", {"item": _call(reply.call, serial)}))
        events.append(("response.completed", {"response": {**response, "usage": usage}}))
        return named_events(events)


def _call(call: ToolCall, serial: int) -> Json:
    item = {"call_id": f"call_{serial}", "namespace": call.namespace, "name": call.name}
    if isinstance(call.arguments, str):
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}
