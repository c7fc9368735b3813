"""What the benchmarks share: timing a whole process, reading its report, and printing a table."""
import argparse
import contextlib
import dataclasses
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
VERDICTS = {0: "proved", 1: "defect", 2: "error", 3: "undecided", None: "time-out"}
DECIDED = ("proved", "defect")

Options = argparse.Namespace
Command = Sequence[str | Path]
# By name: the benchmark, and the settings of its own arguments.
Commands = dict[str, tuple[Callable[[Options], None], dict[str, dict[str, Any]]]]


class BenchError(Exception):
    """A run went wrong in a way that would make its figures meaningless."""


@dataclasses.dataclass(frozen=True)
class Run:
    code: int | None  # None past the time limit.
    seconds: float
    megabytes: float  # The peak resident memory of its largest process.
    output: str
    errors: str

    @property
    def verdict(self) -> str:
        return VERDICTS.get(self.code, "crash")

    @property
    def results(self) -> list[dict[str, Any]]:
        """From a JSON report."""
        return list(json.loads(self.output)["results"]) if self.output and self.code in range(4) else []

    @property
    def time(self) -> str:
        return ("over " if self.code is None else "") + duration(self.seconds)

    def expect(self, *codes: int | None) -> "Run":
        if self.code not in codes:
            raise BenchError(f"a run ended with code {self.code}:\n{self.errors[-2000:]}{self.output[-2000:]}")
        return self


def run_once(command: Command, limit: float, folder: Path | None = None) -> Run:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors,
                                   start_new_session=True)
        ended = False
        try:
            with open(os.pidfd_open(process.pid), "rb") as handle:
                ended = bool(select.select([handle], [], [], limit)[0])
            seconds = time.perf_counter() - start
        finally:
            if not ended:
                os.killpg(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(process.returncode if ended else None, seconds, usage.ru_maxrss / 1024,
                   output.read().decode(errors="replace"), errors.read().decode(errors="replace"))


def measure(command: Command, options: Options, folder: Path | None = None) -> Run:
    """The run of median time. One that takes over five seconds is not repeated."""
    runs = [run_once(command, options.limit, folder)]
    while len(runs) < options.runs and runs[0].seconds <= 5 and runs[0].code is not None:
        runs.append(run_once(command, options.limit, folder))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def check(arguments: Command, options: Options, folder: Path | None = None) -> Run:
    return measure([options.tool, "check", *arguments, "--no-cache", "--format", "json"], options, folder)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row shows as soon as it is measured."""
    def print_row(cells: Sequence[object]) -> None:
        print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |", flush=True)

    print_row(heading)
    print("|---" * len(heading) + "|")
    for row in rows:
        print_row(row)
    print()
