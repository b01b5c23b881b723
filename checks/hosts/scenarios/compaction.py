"""The host itself compacts a session, because the model says that its context is full."""

import json
from dataclasses import replace

from hosts import expect, project
from hosts.agents import Agent, Route
from hosts.model import SIDE_ANSWER
from hosts.verdicts import Verdicts


def compaction(agent: Agent, verdicts: Verdicts) -> None:
    sandbox = agent.sandbox
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox)
    agent.set_up(Route.TEAM)
    agent.trust()

    # Hosts keep the latest turns, and give up if a summary would save nothing.
    filler = [agent.shell(f"seq {start} {start + 1500}") for start in range(10_000, 50_000, 10_000)]
    lesson = replace(agent.shell("true"), text=project.LESSON)
    # A real model takes a moment. Copilot CLI compacts and writes its transcript in the background.
    pauses = [agent.shell("sleep 1") for _ in range(3)]
    reads = [agent.read(sandbox.project / file) for file in project.OTHER_SOURCES]
    session = agent.play(project.PROMPT, *filler, lesson, agent.overflow(), *pauses, *reads)

    compacted = SIDE_ANSWER in session.last.text
    verdicts.check("the host compacts", compacted, "the last request holds no summary")
    verdicts.equal("copies of the brief at the start", expect.briefs(session.first), 1)
    verdicts.equal("copies of the brief after compaction", expect.briefs(session.last), 1)
    pins = session.last.text.count(project.PIN_LINE)
    verdicts.equal("copies of the pin after compaction", pins, 1)
    handed_back = session.last.text.count(f"assistant: “{project.LESSON}”")
    verdicts.equal("copies of the lesson that floppy hands back", handed_back, 1)

    digest = json.loads(sandbox.run("floppy", "--json", "capture"))
    texts = [candidate["text"] for candidate in digest["candidates"]]
    others = [text for text in texts if text != project.PROMPT]
    verdicts.equal("capture lists the lesson once, and no summary", others, [project.LESSON])
