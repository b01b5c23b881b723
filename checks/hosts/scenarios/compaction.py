"""The host itself compacts a session, because the model says that its context is full."""

from dataclasses import replace

from hosts import expect, project
from hosts.agents import Agent, Route
from hosts.model import SIDE_ANSWER
from hosts.verdicts import Verdicts

MORE_THAN_ANY_CONTEXT = 3_000_000


def compaction(agent: Agent, verdicts: Verdicts) -> None:
    sandbox = agent.sandbox
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox)
    agent.set_up(Route.TEAM)
    agent.trust()

    # Hosts keep the latest turns, and give up if a summary would save nothing.
    filler = [agent.shell(f"seq {start} {start + 1500}") for start in range(10_000, 50_000, 10_000)]
    overflow = replace(agent.shell("true"), context_tokens=MORE_THAN_ANY_CONTEXT)
    reads = [agent.read(sandbox.project / file) for file in project.OTHER_SOURCES]
    session = agent.play(project.PROMPT, *filler, overflow, *reads)

    compacted = SIDE_ANSWER in session.last.text
    verdicts.check("the host compacts", compacted, "the last request holds no summary")
    verdicts.equal("copies of the brief at the start", expect.briefs(session.first), 1)
    verdicts.equal("copies of the brief after compaction", expect.briefs(session.last), 1)
