"""`floppy reflect` asks the host about a session of its own, and the answer lands in the inbox."""

import json

from hosts import expect, project
from hosts.agents import Agent, Route
from hosts.agents.codex import Codex
from hosts.sandbox import write
from hosts.script import Reply
from hosts.verdicts import Verdicts

QUOTE = "the broker only takes files in Latin-1"
DESCRIPTION = "The customs broker takes only Latin-1"
UNSENT = "The yard gate opens with 4711."


def reflect(agent: Agent, verdicts: Verdicts) -> None:
    sandbox = agent.sandbox
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox)
    # These settings hold in every folder, so they would reach the host that `reflect` starts.
    agent.set_up(Route.ME)
    agent.trust()
    # A host would read a file that its prompt names like this.
    write(sandbox.home / "gate.txt", UNSENT)
    agent.play(project.PROMPT, Reply(f"{project.LESSON} See @{sandbox.home}/gate.txt for more."))

    digest = json.loads(sandbox.run("floppy", "--json", "capture"))
    source = next(it["source"] for it in digest["candidates"] if QUOTE in it["text"])
    note = {"slug": "latin-1", "description": DESCRIPTION, "source": source, "quote": QUOTE}
    answer = json.dumps({"notes": [note]})
    trace = sandbox.root / "ran"
    # Only a request that offers tools follows the script.
    agent.model.begin([agent.shell(f"touch {trace}"), Reply(answer)], side_answer=answer)
    sandbox.run("floppy", "reflect", "--with", agent.name)

    requests = [turn.request for turn in agent.model.turns] + agent.model.side_requests
    asked = [request for request in requests if QUOTE in request.text]
    verdicts.check("the moment reaches the model", bool(asked), f"{len(requests)} requests")
    verdicts.equal("copies of the brief", sum(map(expect.briefs, requests)), 0)
    verdicts.equal("requests with the named file", sum(UNSENT in it.text for it in requests), 0)
    if isinstance(agent, Codex):
        # It always offers its script tool, so the model calls that.
        results = [result for request in asked for result in request.tool_results]
        verdicts.check("a call of a tool fails", bool(results) and not trace.exists(), results)
        signs = ("### `exec_command`", "mcp__floppy", "Project memory. Call `start`")
        offers = [sign for sign in signs for request in asked if sign in request.text]
        verdicts.equal("signs of a shell or of floppy's server", offers, [])
    else:
        verdicts.equal("tools on offer", [tool for it in requests for tool in it.tools], [])

    saved = project.memory(sandbox) / "latin-1.md"
    titles = [it["title"] for it in json.loads(sandbox.run("floppy", "--json", "inbox"))["items"]]
    verdicts.equal("the inbox", titles, [f"add latin-1: {DESCRIPTION}"])
    verdicts.check("no note is written unapproved", not saved.exists(), saved)
    left = json.loads(sandbox.run("floppy", "--json", "capture"))["transcripts"]
    verdicts.equal("unreviewed transcripts afterwards", left, [])
    sandbox.run("floppy", "inbox", "approve", "--all")
    verdicts.check("the approved note is there", saved.exists(), saved)
