"""Pins, triggers and nudges reach the model at the moment that they are for."""

from hosts import project
from hosts.agents import Agent, Route
from hosts.project import Note
from hosts.sandbox import write
from hosts.script import Reply, Session
from hosts.verdicts import Verdicts

ON_PATH = Note("zones-are-sorted", "Zones stay in postcode order", ("--on-path", "**/zones.py"))
ON_COMMAND = Note("sync-at-night", "The depots sync after ten", ("--on-command", "sh sync.sh"))
ON_ERROR = Note("scale-offline", "The scale needs a restart", ("--on-error", "no scale on COM3"))
QUOTING = Note(
    "ledger-lock",
    "Only one export may run at a time",
    ("--body", "A second one ends in `cannot lease the tariff ledger`."),
)
SCRIPTS = {
    "sync.sh": "echo synced >> synced.log",
    "weigh.sh": "echo 'warning: no scale on COM3'",
    "export.sh": "echo 'export: cannot lease the tariff ledger' >&2; exit 3",
    "label.sh": 'test "$1" = --matte',
}
PROMPT = "Go through the morning routine."
CORRECTION = "No, the label printer only jams on glossy rolls when they are damp."


def triggers(agent: Agent, verdicts: Verdicts) -> None:
    _prepare(agent)
    occasions = {
        ON_PATH: agent.read(agent.sandbox.project / "billing/zones.py"),
        ON_COMMAND: agent.shell("sh sync.sh"),
        ON_ERROR: agent.shell("sh weigh.sh"),
        QUOTING: agent.shell("sh export.sh"),
    }
    repeats = [agent.shell("cat billing/zones.py; sh sync.sh; sh weigh.sh; sh export.sh")]
    tries = [agent.shell(f"sh label.sh {option}") for option in ("", "--glossy", "--matte")]
    session = agent.play(f"{CORRECTION} {PROMPT}", *occasions.values(), *repeats, *tries)

    verdicts.equal("copies of the pin", session.first.text.count(project.PIN_LINE), 1)
    for note, step in occasions.items():
        copies = _copies_around(session, step, note)
        verdicts.equal(f"copies of {note.slug} before, after and at the end", copies, (0, 1, 1))
    verdicts.equal("runs of the command, which nobody asked to hold", _syncs(agent), 2)

    nudge = f"see whether the note {project.PROMPTED.slug} covers it"
    verdicts.equal("copies of the nudge after a correction", session.first.text.count(nudge), 1)
    nudges = session.last.text.count("`sh label.sh` works after 2 failures")
    verdicts.equal("copies of the nudge after a command", nudges, int(agent.tells_of_failure))


def held_command(agent: Agent, verdicts: Verdicts) -> None:
    _prepare(agent)
    write(agent.sandbox.home / ".config" / "floppy" / "config", "hold_commands=on\n")
    first, second = agent.shell("sh sync.sh"), agent.shell("sh sync.sh")
    session = agent.play(PROMPT, first, second)

    result = session.result_of(first)
    verdicts.check("the note is the first try's result", ON_COMMAND.description in result, result)
    verdicts.equal("runs of the command in two tries", _syncs(agent), 1)


def subagent(agent: Agent, verdicts: Verdicts) -> None:
    _prepare(agent)
    # Some hosts run a subagent in the background.
    agent.play(PROMPT, agent.delegate(), agent.shell("sleep 3"))
    copies = [request.text.count(project.PIN_LINE) for request in agent.errands()]
    verdicts.equal("copies of the pin in the subagent's first request", copies[:1], [1])


def _prepare(agent: Agent) -> None:
    sandbox = agent.sandbox
    for name, text in SCRIPTS.items():
        write(sandbox.project / name, f"{text}\n")
    project.create(sandbox, [agent.instructions])
    project.start_memory(sandbox, ON_PATH, ON_COMMAND, ON_ERROR, QUOTING)
    agent.set_up(Route.TEAM)
    agent.trust()


def _copies_around(session: Session, step: Reply, note: Note) -> tuple[int, ...]:
    before = next(turn.request for turn in session.turns if turn.reply is step)
    requests = (before, session.after(step), session.last)
    return tuple(request.text.count(f": {note.slug} — ") for request in requests)


def _syncs(agent: Agent) -> int:
    log = agent.sandbox.project / "synced.log"
    return len(log.read_text(encoding="utf-8").splitlines()) if log.exists() else 0
