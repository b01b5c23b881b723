"""Hosts read each other's files, and people use more than one route. Nothing may come twice."""

from collections.abc import Iterable

from hosts import expect, project
from hosts.agents import Agent, Route
from hosts.script import Session
from hosts.verdicts import Verdicts


def two_routes(agent: Agent, verdicts: Verdicts, first: Route, second: Route) -> None:
    project.create(agent.sandbox, [agent.instructions])
    project.start_memory(agent.sandbox)
    agent.set_up(first)
    agent.set_up(second)
    _check_session(agent, verdicts)


def all_hosts(agent: Agent, verdicts: Verdicts, route: Route, hosts: Iterable[str]) -> None:
    sandbox = agent.sandbox
    sentences = project.create(sandbox, ["AGENTS.md", "CLAUDE.md", "GEMINI.md"])
    agent.trust()
    without_floppy = agent.play(project.PROMPT, agent.read(sandbox.project / project.SOURCE))
    project.start_memory(sandbox)
    for host in hosts:
        sandbox.run("floppy", "setup", host, "--for", route)
    session = _check_session(agent, verdicts)
    expect.same_instructions(verdicts, agent, sentences, without_floppy, session)


def only_claude_md(agent: Agent, verdicts: Verdicts) -> None:
    """Some hosts read CLAUDE.md only while there is no AGENTS.md, which `floppy init` makes."""
    sandbox = agent.sandbox
    sentences = project.create(sandbox, ["CLAUDE.md"])
    agent.trust()
    without_floppy = agent.play(project.PROMPT, agent.read(sandbox.project / project.SOURCE))
    project.start_memory(sandbox)
    agent.set_up(Route.TEAM)
    session = _check_session(agent, verdicts)
    expect.same_instructions(verdicts, agent, sentences, without_floppy, session)


def _check_session(agent: Agent, verdicts: Verdicts) -> Session:
    agent.trust()
    tools = expect.served_tools(agent.sandbox)
    read = agent.read(agent.sandbox.project / project.SOURCE)
    session = agent.play(project.PROMPT, *agent.discover(tools), read)
    expect.everything_once(verdicts, agent, session, tools)
    return session
