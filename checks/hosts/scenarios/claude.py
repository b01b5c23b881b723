"""What only Claude Code does."""

import re

from hosts import expect, project
from hosts.agents import Route
from hosts.agents.claude import Claude
from hosts.sandbox import Broken
from hosts.verdicts import Verdicts

OWN_NOTE = """\
---
name: island-surcharge
description: Parcels to islands cost four euros more
metadata:
  type: project
---

The ferry is paid for each parcel.
"""


def work_tree(agent: Claude, verdicts: Verdicts) -> None:
    """A linked work tree has none of the personal files, but the host uses the main one's."""
    sandbox = agent.sandbox
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox)
    agent.set_up(Route.ME)
    agent.trust()
    tree = sandbox.root / "side-branch"
    sandbox.run("git", "worktree", "add", str(tree))

    errors = [fault for fault in expect.doctor_faults(sandbox, tree) if fault.startswith("error")]
    verdicts.equal("doctor finds no error in the work tree", errors, [])
    tools = expect.served_tools(sandbox)
    brief = sandbox.run("floppy", "start", cwd=tree)
    script = [*agent.discover(tools), agent.read(tree / project.SOURCE)]
    session = agent.play(project.PROMPT, *script, cwd=tree)
    expect.whole_brief(verdicts, agent, session.first, brief)
    expect.everything_once(verdicts, agent, session, tools)


def linked_memory(agent: Claude, verdicts: Verdicts) -> None:
    """After `floppy link`, the host's own memory is the repository's."""
    sandbox = agent.sandbox
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox)
    agent.set_up(Route.ME)
    sandbox.run("floppy", "link")
    agent.trust()

    opening = agent.play(project.PROMPT).first
    verdicts.equal("copies of the brief", expect.briefs(opening), 1)
    verdicts.equal("copies of the router", opening.text.count(f"{project.UNASKED.slug}.md"), 1)

    # A model writes where the host tells it to.
    told = re.search(r"memory[^\n`]* at `(/[^`]+)`", opening.text)
    if told is None:
        raise Broken("the host named no memory folder to the model")
    write = agent.write(sandbox.root / told[1] / "island-surcharge.md", OWN_NOTE)
    session = agent.play("Remember what islands cost.", write)
    verdicts.check(
        "the host's own Write needs no approval, and lands in the repository",
        (project.memory(sandbox) / "island-surcharge.md").exists(),
        session.result_of(write),
    )
