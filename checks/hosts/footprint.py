"""Finds what set-up wrote, without knowing where any host keeps its settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hosts.sandbox import Sandbox


class Footprint:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._created: list[Path] = []
        # The lines that name floppy, which each file that was edited has gained.
        self._edited: dict[Path, set[bytes]] = {}

    @contextmanager
    def record(self) -> Iterator[None]:
        """Notes the files and folders that are made or changed inside the block."""
        before = {path: path.lstat().st_mtime_ns for path in self._paths()}
        mentions = {path: _mentions(path) for path in before if path.is_file()}
        yield
        for path in self._paths():
            if path not in before:
                self._created.append(path)
            elif path.is_file() and path.lstat().st_mtime_ns != before[path]:
                self._edited[path] = _mentions(path) - mentions[path]

    def remains(self) -> list[str]:
        """What is still there. A host may since have put files of its own in a new folder."""
        left = []
        for path in self._created:
            if path.is_file() and self._is_leftover(path):
                left.append(f"the file {path}")
            elif path.is_dir() and not any(path.iterdir()):
                left.append(f"the empty folder {path}")
        for path, mentions in self._edited.items():
            if not path.exists():
                left.append(f"{path} is gone")
            elif _mentions(path) & mentions:
                left.append(f"floppy's lines in {path}")
        return left

    def _is_leftover(self, file: Path) -> bool:
        # A host may have added a setting of its own, and then the file stays for that.
        return bool(_mentions(file)) or file.read_bytes().strip() in (b"", b"{}")

    def _paths(self) -> list[Path]:
        home = self._sandbox.home
        # Floppy's journal outlives its set-up, and caches are large.
        ignored = {home / ".local" / "state" / "floppy", home / ".cache"}
        paths = [*self._sandbox.project.rglob("*"), *home.rglob("*")]
        return [path for path in paths if ignored.isdisjoint([path, *path.parents])]


def _mentions(file: Path) -> set[bytes]:
    return {line.strip() for line in file.read_bytes().splitlines() if b"floppy" in line}
