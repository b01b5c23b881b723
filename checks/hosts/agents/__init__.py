"""What a scenario may ask of any host. Each module here answers for one."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import ClassVar

from hosts.model import Model
from hosts.protocols import Protocol
from hosts.sandbox import Broken, Sandbox, write_json
from hosts.script import Json, Reply, Request, Session

API_KEY = "not-a-real-key"
# What a subagent is asked to do, and what its parent says as it asks.
ERRAND = "Count the vans in the yard."
HANDING_OVER = "A helper can do this part."


class Route(StrEnum):
    """A way to wire floppy into a host."""

    ME = "me"
    TEAM = "team"
    PLUGIN = "plugin"


class Agent(ABC):
    """A host in a sandbox, with a model of its own."""

    # The name of its program, which is also its name in `floppy setup`.
    name: ClassVar[str]
    protocol: ClassVar[Protocol]
    routes: ClassVar[tuple[Route, ...]] = (Route.ME, Route.TEAM)
    # The name of the file in which its users keep a repository's instructions.
    instructions: ClassVar[str] = "AGENTS.md"
    # The routes on which a headless session can show what a lack of trust does.
    trust_routes: ClassVar[tuple[Route, ...]] = ()
    # Whether it shows the model what an MCP server says about itself.
    gets_server_instructions: ClassVar[bool] = True
    # Whether it tells its hooks that a command has failed.
    tells_of_failure: ClassVar[bool] = True
    # Matches one entry in its list of skills. The group is the skill's name.
    skill_entry: ClassVar[str]

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.model = Model(self.protocol, self.is_turn)
        self._sessions = 0
        self.configure()

    @abstractmethod
    def configure(self) -> None:
        """Gives the host the model's address, and stops it from calling home."""

    @abstractmethod
    def headless(self, prompt: str) -> list[str]:
        """The command line of a session that nobody attends."""

    @abstractmethod
    def read(self, file: Path) -> Reply:
        """A reply that reads a file as the host's own model would."""

    @abstractmethod
    def shell(self, command: str) -> Reply:
        """A reply that runs a shell command."""

    @abstractmethod
    def mcp(self, tool: str, **arguments: Json) -> Reply:
        """A reply that calls one of floppy's tools."""

    @abstractmethod
    def start_subagent(self, errand: str) -> Reply:
        """A reply that starts a subagent, which sees nothing of its parent's conversation."""

    @abstractmethod
    def trust(self) -> None:
        """Stores a yes to each question about trust that the host would ask now."""

    @abstractmethod
    def distrust(self) -> None:
        """Leaves hooks that have just been set up waiting for trust."""

    def discover(self, tools: list[str]) -> list[Reply]:
        """What a script must begin with to see and call floppy's tools."""
        return []

    def overflow(self) -> Reply:
        """A reply that makes the host compact, and go on with the script."""
        return replace(self.shell("true"), context_tokens=3_000_000)

    def offered_tools(self, session: Session) -> list[str]:
        """The full name of each tool on offer, in a session that began with `discover`."""
        return session.first.tools

    def offered_skills(self, request: Request) -> list[str]:
        return re.findall(self.skill_entry, request.text, re.MULTILINE)

    def as_delivered(self, hook_output: str) -> str:
        """A hook's output in the form in which the host passes it on."""
        return hook_output

    def is_turn(self, request: Request) -> bool:
        """Whether a request continues the conversation, and so takes a reply from the script."""
        return bool(request.tools) and not _is_errand(request)

    def delegate(self) -> Reply:
        """A reply that starts a subagent, whose requests take nothing from the script."""
        return replace(self.start_subagent(ERRAND), text=HANDING_OVER)

    def errands(self) -> list[Request]:
        """The requests of the last session's subagents."""
        return [it for it in self.model.side_requests if it.tools and _is_errand(it)]

    def set_up(self, route: Route) -> None:
        self.sandbox.run("floppy", "setup", self.name, "--for", route)

    def remove(self, route: Route) -> None:
        self.sandbox.run("floppy", "setup", self.name, "--for", route, "--remove")

    def play(self, prompt: str, *script: Reply, cwd: Path | None = None) -> Session:
        """Runs one session, in which the host must follow the script to its end."""
        self.model.begin(script)
        self._sessions += 1
        finished = self.sandbox.attempt(*self.headless(prompt), cwd=cwd)
        write_json(self.sandbox.root / f"requests-{self._sessions}.json", self.model.received)
        turns = self.model.turns
        if finished.status != 0 or not turns or turns[-1].reply.call or len(turns) < len(script):
            raise Broken(f"{self.name} stopped after {len(turns)} turns with {finished}")
        return Session(turns)


def _is_errand(request: Request) -> bool:
    return ERRAND in request.text and HANDING_OVER not in request.text
