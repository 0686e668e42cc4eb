"""Adds a launch's counters and replay to its verdict."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tutor.checks.cuda.replay import replay_frames
from tutor.compilers.cuda.outline import code_only
from tutor.sim.ptx.state import Launch
from tutor.verdict import Finding, Verdict


def with_counters(verdict: Verdict, launch: Launch, source: str, replay: bool) -> Verdict:
    by_line = launch.counters.by_line
    lines = tuple(
        {"line": line, **+by_line[line]} for line in sorted(filter(None, by_line)) if +by_line[line]
    )
    findings = tuple(_at_its_loop(finding, source) for finding in verdict.findings)
    blamed = findings[0] if findings else None
    frames = replay_frames(launch, source, blamed) if replay else ()
    return replace(
        verdict, findings=findings, counters=launch.counters.totals(), line_counters=lines, replay=frames
    )


def barrier_notes(launches: Iterable[Launch]) -> tuple[str, ...]:
    barrier = next((launch.partial_barrier for launch in launches if launch.partial_barrier), None)
    if not barrier:
        return ()
    return (
        f"Line {barrier.line}: some threads end without reaching this barrier. It works here only because a thread "
        "that has returned is not waited for. Let every thread of the block reach it.",
    )


def _at_its_loop(finding: Finding, source: str) -> Finding:
    """The compiler drops a condition that is always true, and with it the loop's own line."""
    if finding.kind != "timeout" or not finding.line:
        return finding
    known = (finding.line, *finding.related_lines)
    code = code_only(source).split("\n")
    loops = [number for number, line in enumerate(code, 1) if re.search(r"\b(for|while|do)\b", line)]
    line = next(
        (n for n in known if n in loops), max((n for n in loops if n < min(known)), default=finding.line)
    )
    return replace(finding, line=line, related_lines=tuple(n for n in known if n != line))
