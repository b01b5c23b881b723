"""Google's Gemini API."""

import json

from hosts.protocols import Protocol, Response
from hosts.script import Json, Reply, Request, all_text

STREAMED = ":streamGenerateContent"
WHOLE = ":generateContent"


class Google(Protocol):
    def parse(self, path: str, body: Json) -> Request | None:
        if not path.endswith((STREAMED, WHOLE)):
            return None
        tools = []
        for group in body.get("tools", []):
            tools += [function["name"] for function in group.get("functionDeclarations", [])]
        results = []
        for message in body["contents"]:
            for part in message["parts"]:
                if "functionResponse" in part:
                    results.append(all_text(part["functionResponse"]["response"]))
        return Request(body, tools, results)

    def render(self, path: str, request: Request, reply: Reply, serial: int) -> Response:
        text = reply.text
        if not request.tools and "<state_snapshot>" in request.text:
            # The form in which Gemini CLI asks for a summary.
            text = f"Here is what matters.\n<state_snapshot>{text}</state_snapshot>"
        parts: list[Json] = [{"text": text}]
        if reply.call:
            parts.append({"functionCall": {"name": reply.call.name, "args": reply.call.arguments}})
        answer = {
            "candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": parts}}],
            "usageMetadata": {
                "promptTokenCount": reply.context_tokens,
                "candidatesTokenCount": 1,
                "totalTokenCount": reply.context_tokens + 1,
            },
        }
        if path.endswith(WHOLE):
            return Response("application/json", json.dumps(answer))
        return Response("text/event-stream", f"data: {json.dumps(answer)}\n\n")
