"""One route from set-up to removal, with a working session in between."""

import json

from hosts import expect, project
from hosts.agents import Agent, Route
from hosts.footprint import Footprint
from hosts.script import Reply, Session
from hosts.verdicts import Verdicts


def lifecycle(agent: Agent, verdicts: Verdicts, route: Route) -> None:
    sandbox = agent.sandbox
    sentences = project.create(sandbox, ["AGENTS.md", agent.instructions])
    agent.trust()
    without_floppy = agent.play(project.PROMPT, agent.read(sandbox.project / project.SOURCE))

    project.start_memory(sandbox)
    footprint = Footprint(sandbox)
    with footprint.record():
        agent.set_up(route)
    if route in agent.trust_routes:
        _before_trust(agent, verdicts)
    agent.trust()
    verdicts.equal("doctor finds no fault once trusted", expect.doctor_faults(sandbox), [])

    session = _work(agent, verdicts)
    expect.same_instructions(verdicts, agent, sentences, without_floppy, session)

    agent.remove(route)
    # The plugin's files are the host's own to keep or delete.
    if route is not Route.PLUGIN:
        verdicts.equal("removal leaves no file or setting", footprint.remains(), [])
    _after_removal(agent, verdicts)


def _before_trust(agent: Agent, verdicts: Verdicts) -> None:
    agent.distrust()
    faults = expect.doctor_faults(agent.sandbox)
    session = agent.play(project.PROMPT, *agent.discover(["read"]))
    arrived = {
        "brief": expect.briefs(session.first) > 0,
        "tools": bool(expect.floppy_tools(agent, session)),
    }
    warns = any(fault.startswith("warning") and "trust" in fault.lower() for fault in faults)
    verdicts.check(
        "doctor warns about trust exactly when the hooks or the server are left out",
        warns != all(arrived.values()),
        f"arrived: {arrived}; doctor said {faults}",
    )


def _work(agent: Agent, verdicts: Verdicts) -> Session:
    """One session that uses every way to the memory."""
    sandbox = agent.sandbox
    tools = expect.served_tools(sandbox)
    brief = sandbox.run("floppy", "start")

    read = agent.mcp("read", notes=[project.PROMPTED.slug])
    add = agent.mcp("add", slug="pallet-height", description="A pallet is 180 cm high at most")
    shell_add = agent.shell("floppy add fuel-surcharge -d 'The surcharge changes each Monday'")
    status = "Ring the ferry company."
    now = agent.mcp("now", action="set", section="Next", text=status)
    wrap = agent.mcp("wrap", message="Learn about pallets")
    script = [
        *agent.discover(tools),
        *(agent.read(sandbox.project / file) for file in (project.SOURCE, *project.OTHER_SOURCES)),
        # A second look at the file must not bring its note again.
        agent.shell(f"cat {project.SOURCE}"),
        read,
        add,
        shell_add,
        now,
        wrap,
        agent.shell("cat manifest.csv"),
        Reply(project.LESSON),
    ]
    session = agent.play(project.PROMPT, *script)

    expect.whole_brief(verdicts, agent, session.first, brief)
    expect.everything_once(verdicts, agent, session, tools)
    if agent.gets_server_instructions:
        copies = session.first.text.count("Call `start` unless its brief is shown.")
        verdicts.equal("copies of the server's instructions", copies, 1)
    memory = project.memory(sandbox)
    status_file = sandbox.project / "docs" / "statuses" / "NOW.md"
    subjects = sandbox.run("git", "log", "--format=%s")
    for claim, step, has_worked in (
        ("MCP `read` gives the note", read, project.PROMPTED_BODY in session.result_of(read)),
        ("MCP `add` saves a note", add, (memory / "pallet-height.md").exists()),
        ("`floppy add` works in the shell", shell_add, (memory / "fuel-surcharge.md").exists()),
        ("MCP `now` sets the status", now, status in status_file.read_text(encoding="utf-8")),
        ("MCP `wrap` commits", wrap, "Learn about pallets" in subjects),
    ):
        verdicts.check(claim, has_worked, session.result_of(step))
    _capture(agent, verdicts, said=[project.PROMPT, *(turn.reply.text for turn in session.turns)])
    return session


def _capture(agent: Agent, verdicts: Verdicts, said: list[str]) -> None:
    finished = agent.sandbox.attempt("floppy", "--json", "capture")
    candidates = json.loads(finished.stdout).get("candidates", [])
    signs = [candidate["signs"] for candidate in candidates if candidate["text"] == project.LESSON]
    verdicts.check("capture finds the lesson once", len(signs) == 1, finished)
    verdicts.check(
        "capture sees the failure before it",
        any("after a failure" in found for found in signs),
        finished,
    )
    others = [candidate["text"] for candidate in candidates if candidate["text"] not in said]
    verdicts.equal("capture lists no text of the host's", others, [])


def _after_removal(agent: Agent, verdicts: Verdicts) -> None:
    session = agent.play(project.PROMPT, *agent.discover(["read"]))
    verdicts.equal("hook output after removal", session.last.text.count("[floppy]"), 0)
    verdicts.equal("tools after removal", expect.floppy_tools(agent, session), [])
    verdicts.equal("skills after removal", expect.floppy_skills(agent, session.first), [])
