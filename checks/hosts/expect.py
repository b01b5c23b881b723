"""Checks that several scenarios share."""

import json
import re
from pathlib import Path

from hosts import project
from hosts.agents import Agent
from hosts.sandbox import Sandbox
from hosts.script import Request, Session
from hosts.verdicts import Verdicts

SKILLS = ["agent-memory", "consolidate", "init", "regroup", "start", "workstatus", "wrap"]


def served_tools(sandbox: Sandbox) -> list[str]:
    """The tools that floppy's server lists when it is asked directly."""
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "checks", "version": "0"},
    }
    listed = sandbox.call(
        ["floppy", "mcp"],
        [
            {"id": 0, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
        ],
        {"method": "tools/list"},
    )
    return sorted(tool["name"] for tool in listed["tools"])


def floppy_tools(agent: Agent, session: Session) -> list[str]:
    """Floppy's tools among those on offer, without the host's prefix."""
    names = agent.offered_tools(session)
    return sorted(re.sub(r".*floppy[_-]+", "", name) for name in names if "floppy" in name)


def floppy_skills(agent: Agent, request: Request) -> list[str]:
    """Floppy's skills among those on offer, without their prefix."""
    names = agent.offered_skills(request)
    return sorted(re.sub(r"^floppy[:-]", "", name) for name in names if "floppy" in name)


def briefs(request: Request) -> int:
    return request.text.count(project.STATUS_LINES[0])


def doctor_faults(sandbox: Sandbox, cwd: Path | None = None) -> list[str]:
    """Each warning and error of `floppy doctor`, as a line that starts with that word."""
    report = json.loads(sandbox.attempt("floppy", "--json", "doctor", cwd=cwd).stdout)
    return [
        f"{check['state']}: {check['name']}: {check['message']} ({check['hint']})"
        for check in report["checks"]
        if check["state"] in ("warning", "error")
    ]


def whole_brief(verdicts: Verdicts, agent: Agent, request: Request, brief: str) -> None:
    lost = [line for line in brief.splitlines() if agent.as_delivered(line) not in request.text]
    verdicts.check("the whole brief arrives", not lost, f"{len(lost)} lines are missing: {lost}")


def everything_once(verdicts: Verdicts, agent: Agent, session: Session, tools: list[str]) -> None:
    """For a session on `project.PROMPT` that began with `discover` and read `project.SOURCE`."""
    verdicts.equal("copies of the brief at the start", briefs(session.first), 1)
    verdicts.equal("copies of the brief after the tool calls", briefs(session.last), 1)
    hit = f"- {project.PROMPTED.slug} "
    verdicts.equal("copies of the prompt's hit at the start", session.first.text.count(hit), 1)
    verdicts.equal("copies of the prompt's hit at the end", session.last.text.count(hit), 1)
    citing = f"{project.SOURCE}: {project.CITING.slug} "
    verdicts.equal("copies of the note on the file read", session.last.text.count(citing), 1)
    verdicts.equal("each tool is offered once", floppy_tools(agent, session), tools)
    verdicts.equal("each skill is offered once", floppy_skills(agent, session.first), SKILLS)


def same_instructions(
    verdicts: Verdicts, agent: Agent, sentences: list[str], before: Session, after: Session
) -> None:
    """For two sessions that both read `project.SOURCE`, which has instructions beside it."""
    loaded_before = {sentence: before.last.text.count(sentence) for sentence in sentences}
    loaded_after = {sentence: after.last.text.count(sentence) for sentence in sentences}
    verdicts.check(
        f"{agent.name} loads some instructions by itself",
        any(loaded_before.values()),
        loaded_before,
    )
    verdicts.equal("instructions load as they did without floppy", loaded_after, loaded_before)
