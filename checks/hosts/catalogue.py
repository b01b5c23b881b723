"""Which scenarios run in which hosts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from hosts.agents import Agent, Route
from hosts.agents.claude import Claude
from hosts.agents.codex import Codex
from hosts.agents.copilot import Copilot
from hosts.agents.gemini import Gemini
from hosts.agents.opencode import OpenCode
from hosts.scenarios.claude import linked_memory, work_tree
from hosts.scenarios.compaction import compaction
from hosts.scenarios.doubling import all_hosts, only_claude_md, two_routes
from hosts.scenarios.lifecycle import lifecycle
from hosts.scenarios.reflecting import reflect
from hosts.scenarios.rules import held_command, subagent, triggers
from hosts.verdicts import Verdicts

AGENTS: tuple[type[Agent], ...] = (Claude, Codex, Gemini, OpenCode, Copilot)
HOSTS = [agent.name for agent in AGENTS]

SomeAgent = TypeVar("SomeAgent", bound=Agent)


@dataclass(frozen=True)
class Case(Generic[SomeAgent]):
    """One scenario in one host."""

    agent: type[SomeAgent]
    name: str
    scenario: Callable[[SomeAgent, Verdicts], None]


def cases() -> Iterator[Case[Any]]:
    for agent in AGENTS:
        for route in agent.routes:
            yield Case(agent, route, partial(lifecycle, route=route))
        yield Case(agent, "me-and-team", partial(two_routes, first=Route.ME, second=Route.TEAM))
        for route in (Route.ME, Route.TEAM):
            yield Case(agent, f"all-for-{route}", partial(all_hosts, route=route, hosts=HOSTS))
        yield Case(agent, "compaction", compaction)
        yield Case(agent, "triggers", triggers)
        yield Case(agent, "held-command", held_command)
        yield Case(agent, "subagent", subagent)
    for agent in (Claude, OpenCode, Copilot):
        yield Case(agent, "only-claude-md", only_claude_md)
    for agent in (Claude, Codex, Gemini):
        yield Case(agent, "reflect", reflect)
    yield Case(Claude, "plugin-and-me", partial(two_routes, first=Route.PLUGIN, second=Route.ME))
    yield Case(Claude, "work-tree", work_tree)
    yield Case(Claude, "link", linked_memory)
