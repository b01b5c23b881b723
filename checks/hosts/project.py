"""The repository and the memory that scenarios work on. Each text is found in one place only."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hosts.sandbox import Sandbox, write


@dataclass(frozen=True)
class Note:
    slug: str
    description: str
    options: tuple[str, ...] = ()


SOURCE = "billing/weights.py"
OTHER_SOURCES = ("billing/zones.py", "billing/rates.py")

PROMPT = "Why does the label printer jam on glossy rolls?"
PROMPTED_BODY = "The feed wheel slips on the coating."
PROMPTED = Note("printer-jams", "The label printer jams on glossy rolls", ("--body", PROMPTED_BODY))
CITING = Note("weights-round-up", "Carriers bill each started 500 grams", ("--cite", SOURCE))
# Nothing asks for this one, so only the brief brings it.
UNASKED = Note("depot-hours", "倉庫は日曜日に閉まる <毎週>")
PINNED = Note("sign-first", "No van leaves before the manifest is signed", ("--pin",))
PIN_LINE = f"- {PINNED.slug} — {PINNED.description}"

LESSON = (
    "The customs export failed because the broker only takes files in Latin-1, "
    "so always convert the manifest before sending it."
)

# The status makes the brief almost as long as a hook's may be, so a host that cuts it is caught.
STATUS_LINES = [
    f"- Van {number} has its new scanner, and its driver has tried it on a whole round."
    for number in range(1, 96)
]


def create(sandbox: Sandbox, instruction_files: Iterable[str]) -> list[str]:
    """Commits some code, with instructions at the top and beside it. Returns their sentences."""
    write(sandbox.home / ".gitconfig", "[user]\n\tname = Robin\n\temail = robin@example.com\n")
    for source in (SOURCE, *OTHER_SOURCES):
        write(sandbox.project / source, f'"""The {Path(source).stem} of a parcel."""\n')
    sentences = []
    for name in sorted(set(instruction_files)):
        for folder, place in ((".", "top"), ("billing", "nested")):
            sentences.append(f"Heed the {place} {name}.")
            write(sandbox.project / folder / name, f"{sentences[-1]}\n")
    sandbox.run("git", "init", "--initial-branch=main")
    commit(sandbox, "Price parcels")
    return sentences


def start_memory(sandbox: Sandbox, *more: Note) -> None:
    sandbox.run("floppy", "init")
    for note in (PROMPTED, CITING, UNASKED, PINNED, *more):
        sandbox.run("floppy", "add", note.slug, "--description", note.description, *note.options)
    sandbox.run("floppy", "now", "set", "--", "In progress", "\n".join(STATUS_LINES))
    commit(sandbox, "Start a memory")


def commit(sandbox: Sandbox, subject: str) -> None:
    sandbox.run("git", "add", "--all")
    sandbox.run("git", "commit", "--allow-empty", "--message", subject)


def memory(sandbox: Sandbox) -> Path:
    return sandbox.project / ".agent-memory"
