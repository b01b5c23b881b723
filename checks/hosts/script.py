"""What the model is told to say, and what it was sent, in terms that fit every protocol."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

Json: TypeAlias = Any


@dataclass(frozen=True)
class ToolCall:
    name: str
    # Text is the input of a free-form tool, which only the Responses API has.
    arguments: dict[str, Json] | str
    # The Responses API groups its tools.
    namespace: str = "functions"


@dataclass(frozen=True, eq=False)
class Reply:
    """One answer of the model. One without a call ends the session."""

    text: str = "On it."
    call: ToolCall | None = None
    # Hosts go by this figure to decide when to compact.
    context_tokens: int = 500


def calling(tool: str, arguments: dict[str, Json] | str) -> Reply:
    return Reply(call=ToolCall(tool, arguments))


@dataclass(frozen=True)
class Request:
    """One request that a host sent to the model."""

    body: Json
    tools: list[str]
    tool_results: list[str]

    @cached_property
    def text(self) -> str:
        """Everything that the model would read, wherever the host put it."""
        return all_text(self.body)


@dataclass(frozen=True)
class Exchange:
    request: Request
    reply: Reply


@dataclass(frozen=True)
class Session:
    """The turns of one run of a host. There is at least one."""

    turns: list[Exchange]

    @property
    def first(self) -> Request:
        return self.turns[0].request

    @property
    def last(self) -> Request:
        return self.turns[-1].request

    def after(self, reply: Reply) -> Request:
        """The request that followed a reply of the script."""
        replies = [turn.reply for turn in self.turns]
        return self.turns[replies.index(reply) + 1].request

    def result_of(self, reply: Reply) -> str:
        """What the host told the model about that reply's tool call."""
        return self.after(reply).tool_results[-1]


def all_text(value: Json) -> str:
    return "\n".join(_strings(value))


def _strings(value: Json) -> Iterator[str]:
    match value:
        case str():
            yield value
        case dict():
            yield from _strings(list(value.values()))
        case list():
            for item in value:
                yield from _strings(item)
