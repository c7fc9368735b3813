"""A corpus of kernels written for GPUVerify, with a peer's times beside gridproof's."""
import collections
import csv
import dataclasses
import re
import shlex
import statistics
from pathlib import Path

from plot import decided_against_time
from timing import DECIDED, BenchError, Commands, Options, Run, duration, measure, print_table, run_once

PEER_RESULTS = {0: "verified", 6: "alarm", None: "timeout"}


@dataclasses.dataclass(frozen=True)
class Kernel:
    path: str
    own: Run
    peer: str  # Empty if there is no peer.
    peer_seconds: float


def entries_of(options: Options) -> list[dict[str, str]]:
    if options.manifest:
        with options.manifest.open() as manifest:
            return list(csv.DictReader(manifest, delimiter="\t"))
    # In GPUVerify's own convention, a kernel's second line is a comment with its flags.
    entries = []
    for path in sorted(options.folder.rglob("*.c[lu]")):
        if flags := re.match(r".*\n//\s*(--.*)", path.read_text(errors="replace")):
            entries.append({"path": str(path.relative_to(options.folder)), "flags": flags[1]})
    return entries


def run_entry(entry: dict[str, str], options: Options) -> Kernel:
    path = options.folder.resolve() / entry["path"]
    arguments = [*(flag.replace("${KERNEL_DIR}", str(path.parent)) for flag in entry["flags"].split()), path]
    own = measure([options.tool, "gpuverify", "--no-cache", "-j", "1", "--stats", "--format", "json", *arguments],
                  options, path.parent)
    if not options.peer:
        return Kernel(entry["path"], own, entry.get("result", ""), float(entry.get("wall_s", 0)))
    peer = run_once([*shlex.split(options.peer), *arguments], options.limit, path.parent)
    return Kernel(entry["path"], own, PEER_RESULTS.get(peer.code, "error"), peer.seconds)


def print_summary(kernels: list[Kernel], peer: str) -> None:
    verdicts = collections.Counter(kernel.own.verdict for kernel in kernels)
    decided = sum(verdicts[verdict] for verdict in DECIDED)
    rows = [("Kernels", str(len(kernels))), ("Decided", f"{decided} ({decided / len(kernels):.1%})"),
            ("Verdicts", ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())),
            ("Median time", duration(statistics.median(kernel.own.seconds for kernel in kernels))),
            ("Peak memory", f"{max(kernel.own.megabytes for kernel in kernels):.0f} MB")]
    ratios = [kernel.peer_seconds / kernel.own.seconds for kernel in kernels
              if kernel.own.verdict == "proved" and kernel.peer == "verified"]
    if ratios:
        results = collections.Counter(kernel.peer for kernel in kernels)
        rows += [(peer, ", ".join(f"{count} {result}" for result, count in results.most_common())),
                 ("Speed-up where both prove", f"{statistics.geometric_mean(ratios):.1f} (geometric mean)"),
                 ("Kernels slower than the peer", str(sum(kernel.own.seconds > kernel.peer_seconds
                                                          for kernel in kernels if kernel.peer != "timeout")))]
    print_table(["Figure", "Value"], rows)


def print_stages(kernels: list[Kernel]) -> None:
    stages: dict[str, list[float]] = collections.defaultdict(list)
    for kernel in kernels:
        own: dict[str, float] = collections.defaultdict(float)
        for result in kernel.own.results:
            for stage, seconds in result["seconds"].items():
                own[stage] += seconds
        own["the rest"] = max(0, kernel.own.seconds - sum(own.values()))
        for stage, seconds in own.items():
            stages[stage].append(seconds)
    print_table(["Stage", "Median", "Longest", "Total"],
                ([stage, f"{statistics.median(times) * 1000:.1f} ms", duration(max(times)), duration(sum(times))]
                 for stage, times in stages.items()))


def corpus(options: Options) -> None:
    """A corpus written for GPUVerify: verdicts, per-stage times, peak memory and a plot."""
    kernels = [run_entry(entry, options) for entry in entries_of(options)[:options.first]]
    if not kernels:
        raise BenchError(f"no kernel with flags was found in {options.folder}")
    peer = options.peer_name + ("" if options.peer else " (recorded times)")
    print_summary(kernels, peer)
    print_stages(kernels)
    print_table(["Slowest kernels", "Verdict", "Time", "Memory"],
                ([kernel.path, kernel.own.verdict, kernel.own.time, f"{kernel.own.megabytes:.0f} MB"]
                 for kernel in sorted(kernels, key=lambda kernel: -kernel.own.seconds)[:10]))
    if options.plot:
        times = {"gridproof": [kernel.own.seconds for kernel in kernels if kernel.own.verdict in DECIDED]}
        if any(kernel.peer for kernel in kernels):
            times[peer] = [kernel.peer_seconds for kernel in kernels if kernel.peer in ("verified", "alarm")]
        options.plot.write_text(decided_against_time(times, len(kernels), options.limit))


COMMANDS: Commands = {"corpus": (corpus, {
    "folder": {"type": Path},
    "--manifest": {"type": Path, "help": "a TSV file with the columns path and flags, and perhaps a peer's result and "
                                         "wall_s (default: each kernel with flags in its second line)"},
    "--peer": {"help": "a command that takes GPUVerify's flags and gives its exit codes"},
    "--peer-name": {"default": "GPUVerify"},
    "--plot": {"type": Path, "metavar": "FILE.svg"},
})}
