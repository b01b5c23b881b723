"""Runs the cases side by side, and prints a line for each."""

import argparse
import shutil
import socket
import sys
import tempfile
import textwrap
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hosts.catalogue import HOSTS, Case, cases
from hosts.sandbox import Broken, Sandbox
from hosts.verdicts import Failure, Verdicts

SEEN_CHARS_MAX = 1500


@dataclass(frozen=True)
class Outcome:
    title: str
    verdicts: Verdicts
    seconds: float
    folder: Path


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=".ci/hosts", description="Checks floppy in real hosts.")
    parser.add_argument("hosts", nargs="*", metavar="HOST", help=f"one of {', '.join(HOSTS)}")
    parser.add_argument("--only", action="append", metavar="SCENARIO", help="run just this one")
    parser.add_argument("--jobs", type=int, default=2, help="how many hosts run at once")
    parser.add_argument("--keep", action="store_true", help="keep the files of passing scenarios")
    parser.add_argument("--floppy", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--installed", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    for host in options.hosts:
        if host not in HOSTS:
            parser.error(f"there is no host `{host}`; choose from {', '.join(HOSTS)}")
    options.cases = [case for case in cases() if case.agent.name in (options.hosts or HOSTS)]
    if options.only:
        known = sorted({case.name for case in options.cases})
        for name in options.only:
            if name not in known:
                parser.error(f"there is no scenario `{name}`; choose from {', '.join(known)}")
        options.cases = [case for case in options.cases if case.name in options.only]
    return options


def gather_programs(folder: Path, floppy: Path, installed: Path) -> None:
    """Fills the folder that leads PATH, so that no copy of a host from this machine is run."""
    node = shutil.which("node")
    if node is None:
        sys.exit("error: node is not on PATH")
    folder.mkdir()
    (folder / "node").symlink_to(Path(node).resolve())
    for host in HOSTS:
        (folder / host).symlink_to((installed / host).resolve(strict=True))
    # A copy, since a build may replace the binary during the run.
    shutil.copy(floppy, folder / "floppy")


def run(case: Case[Any], scratch: Path) -> Outcome:
    began = time.monotonic()
    sandbox = Sandbox(scratch / f"{case.agent.name}-{case.name}", scratch / "bin")
    verdicts = Verdicts()
    try:
        case.scenario(case.agent(sandbox), verdicts)
    except Broken as error:
        verdicts.failed.append(Failure("the scenario runs to its end", str(error)))
    except Exception:
        verdicts.failed.append(Failure("the scenario runs to its end", traceback.format_exc()))
    title = f"{case.agent.name} {case.name}"
    return Outcome(title, verdicts, time.monotonic() - began, sandbox.root)


def show(outcome: Outcome) -> None:
    passed, failed = outcome.verdicts.passed, outcome.verdicts.failed
    tally = f"{len(passed)} of {len(passed) + len(failed)} checks, {outcome.seconds:.0f} s"
    print(f"{'FAIL' if failed else 'ok':4} {outcome.title:24} {tally}")
    for failure in failed:
        seen = failure.seen
        if len(seen) > SEEN_CHARS_MAX:
            seen = f"{seen[: SEEN_CHARS_MAX // 2]}\n[...]\n{seen[-SEEN_CHARS_MAX // 2 :]}"
        print(f"     failed: {failure.claim}\n{textwrap.indent(seen, ' ' * 7)}")
    if failed:
        print(f"     The requests, commands.log and the scratch home are in {outcome.folder}")
    sys.stdout.flush()


def main() -> int:
    options = parse_options()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("error: a host may run only where there is nothing but loopback; use .ci/hosts")
    # Not under target/: hosts look for instructions in each folder above the one they start in.
    scratch = Path(tempfile.mkdtemp(prefix="host-checks-")).resolve()
    gather_programs(scratch / "bin", options.floppy, options.installed)

    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(partial(run, scratch=scratch), options.cases):
            show(outcome)
            if outcome.verdicts.failed:
                failures += 1
            elif not options.keep:
                shutil.rmtree(outcome.folder)
    print(f"{len(options.cases) - failures} of {len(options.cases)} scenarios passed")
    if failures or options.keep:
        print(f"The files are kept in {scratch}")
    else:
        shutil.rmtree(scratch)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
