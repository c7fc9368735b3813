"""Every kernel in a folder with no facts, to rank what stands between the verifier and real code."""
import collections
import re
import shlex
from pathlib import Path
from typing import Any

from timing import BenchError, Commands, Options, duration, print_table, run_once

NOT_MODELLED = "not modelled"


def source_files(folder: Path) -> list[Path]:
    files = sorted(folder.rglob("*.c[lu]"))
    if not files:
        raise BenchError(f"{folder} has no .cl or .cu file")
    return files


def reasons_of(result: dict[str, Any]) -> set[tuple[str, str]]:
    """Each as a kind and a message. Only for a construct is the name part of the reason."""
    if result["verdict"] == "error":
        return {("error", result["error"]["message"].splitlines()[0])}
    if result["verdict"] != "undecided":
        return set()
    return {(finding["pattern"], finding["message"] if finding["pattern"] == NOT_MODELLED
             else re.sub(r"`[^`]*`", "`…`", finding["message"])) for finding in result["findings"]}


def sweep(options: Options) -> None:
    """Every kernel in a folder, with no facts: ranks the reasons for undecided, and the slowest kernels."""
    results: list[dict[str, Any]] = []
    failures = []
    for file in source_files(options.folder)[:options.first]:
        # The limit here is for a file, and only catches a hang.
        run = run_once([options.tool, "check", file.relative_to(options.folder), "--no-cache", "--no-advice", "--stats",
                        "--format", "json", "--timeout", str(options.limit), *shlex.split(options.flags)],
                       100 * options.limit, options.folder)
        results += run.results
        if not run.results:
            failures.append([file.name, run.verdict])

    examples = collections.defaultdict(list)
    for result in results:
        for reason in reasons_of(result):
            examples[reason].append(f"{result['file']} {result['kernel']}")
    verdicts = collections.Counter(result["verdict"] for result in results)
    compiled = len(results) - verdicts["error"]
    unmodelled = sum(any(kind == NOT_MODELLED for kind, _ in reasons_of(result)) for result in results)
    print_table(["Results", "Proved", "Defect", "Undecided", "Error", "With a construct not modelled"],
                [[len(results), *(verdicts[verdict] for verdict in ("proved", "defect", "undecided", "error")),
                  f"{unmodelled} ({unmodelled / max(compiled, 1):.1%} of those that compile)"]])
    if failures:
        print_table(["Files with no report", "End"], failures)
    print_table(["Kernels", "Kind", "Reason", "Example"],
                ([len(kernels), *reason, kernels[0]]
                 for reason, kernels in sorted(examples.items(), key=lambda item: -len(item[1]))))
    timed = [(float(sum(result["seconds"].values())), result) for result in results]
    timed.sort(key=lambda item: -item[0])
    print_table(["Slowest kernels", "Verdict", "Time"],
                ([f"{result['file']} {result['kernel']}", result["verdict"], duration(seconds)]
                 for seconds, result in timed[:15]))


COMMANDS: Commands = {"sweep": (sweep, {
    "folder": {"type": Path},
    "--flags": {"default": "", "help": "for gridproof, such as build options: --flags='-cl-std=CL2.0'"},
})}
