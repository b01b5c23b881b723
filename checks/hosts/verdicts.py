"""The outcome of a scenario's checks. One that fails does not stop the next."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Failure:
    claim: str
    seen: str


@dataclass
class Verdicts:
    passed: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)

    def check(self, claim: str, holds: bool, seen: object) -> None:
        """`seen` is shown if the claim does not hold."""
        if holds:
            self.passed.append(claim)
        else:
            self.failed.append(Failure(claim, str(seen)))

    def equal(self, claim: str, seen: object, expected: object) -> None:
        self.check(claim, seen == expected, f"{seen}\nexpected {expected}")
