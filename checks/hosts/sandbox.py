"""A scratch home, and the only way in which the checks start a program."""

import json
import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from hosts.script import Json

# This only ends a program that hangs. No check depends on speed.
PATIENCE_SECONDS = 240


class Broken(Exception):
    """A step failed that the rest of the scenario depends on."""


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return f"exit status {self.status}\n{self.stdout}{self.stderr}".strip()


class Sandbox:
    def __init__(self, root: Path, programs: Path) -> None:
        """`programs` is a folder that comes first on PATH, with floppy, node and the hosts."""
        self.root = root
        self.home = root / "home"
        self.project = root / "parcels"
        temporary = root / "tmp"
        for folder in (self.home, self.project, temporary):
            folder.mkdir(parents=True)
        search_path = f"{programs}:/usr/bin:/bin"
        self.environment = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": search_path,
            "SHELL": "/bin/bash",
            "TMPDIR": str(temporary),
            "FLOPPY_HOOK_SECONDS": "60",
        }
        # Some hosts use a login shell, and /etc/profile sets PATH anew.
        write(self.home / ".profile", f"PATH={shlex.quote(search_path)}\n")

    def attempt(self, *command: str, cwd: Path | None = None) -> Finished:
        """Runs a program to its end, in the project unless `cwd` says otherwise."""
        # Files and not pipes, which a child that outlives the program would hold open.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            with self._start(command, cwd, subprocess.DEVNULL, stdout, stderr) as process:
                status = process.wait()
            finished = Finished(status, _contents(stdout), _contents(stderr))
        with (self.root / "commands.log").open("a", encoding="utf-8") as log:
            log.write(f"$ {shlex.join(command)}\n{finished}\n\n")
        return finished

    def run(self, *command: str, cwd: Path | None = None) -> str:
        """The output of a program that must succeed."""
        finished = self.attempt(*command, cwd=cwd)
        if finished.status != 0:
            raise Broken(f"`{shlex.join(command)}` ended with {finished}")
        return finished.stdout

    def call(self, command: Sequence[str], opening: Sequence[Json], request: Json) -> Json:
        """The result of one JSON-RPC request to a server on stdio, after its opening messages."""
        pipe = subprocess.PIPE
        with self._start(command, None, pipe, pipe, subprocess.DEVNULL) as server:
            assert server.stdin is not None and server.stdout is not None
            for message in [*opening, {"id": "wanted", **request}]:
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            for line in server.stdout:
                answer = json.loads(line)
                if answer.get("id") != "wanted":
                    continue
                if "result" not in answer:
                    raise Broken(f"`{shlex.join(command)}` answered {answer}")
                return answer["result"]
        raise Broken(f"`{shlex.join(command)}` did not answer {request['method']}")

    @contextmanager
    def _start(
        self,
        command: Sequence[str],
        cwd: Path | None,
        stdin: int,
        stdout: int | IO[bytes],
        stderr: int | IO[bytes],
    ) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(
            ["timeout", "--verbose", "--kill-after=5", str(PATIENCE_SECONDS), *command],
            cwd=cwd or self.project,
            env=self.environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                # The group is the program's own, so this ends only what it left running.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _contents(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def write(path: Path, text: str) -> None:
    """Writes a file, and makes its folders."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Json) -> None:
    write(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")
