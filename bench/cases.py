"""Whole-process time and memory on the labelled cases of tests/cases."""
import re
import shlex
import statistics
from collections.abc import Iterator
from pathlib import Path

from timing import DECIDED, ROOT, Commands, Options, Run, check, duration, measure, print_table, scratch_folder

CASES = ROOT / "tests/cases"
TYPE_BYTES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}


def arguments_of(case: Path) -> list[str]:
    return shlex.split(re.findall(r"^// args:(.*)$", case.read_text(), re.M)[0])


def simulation(case: Path) -> str:
    """The case's launch for oclgrind-kernel, on zeroed buffers. An open scalar takes the upper end of its range."""
    words = arguments_of(case)
    flags = list(zip(words[::2], words[1::2]))
    values = dict(value.split("=") for flag, value in flags if flag in ("--buffer", "--arg"))
    values.update(re.findall(r"(\w+) <= (\d+)", dict(flags).get("--requires", "")))
    kernel, parameters = re.findall(r"kernel void (\w+)\(([^)]*)\)", case.read_text())[0]

    lines = [str(case), kernel]
    lines += [" ".join((dict(flags)[flag].split(",") + ["1", "1"])[:3]) for flag in ("--global", "--local")]
    for parameter in parameters.split(","):
        sign, base, lanes = re.findall(rf"\b(u?)({'|'.join(TYPE_BYTES)})(\d*)\b", parameter)[0]
        size = TYPE_BYTES[base] * int(lanes or 1)
        value = values[re.findall(r"\w+", parameter)[-1]]
        value = values.get(value, value)
        if "*" not in parameter:
            lines.append(f"<size={size} {sign}{base}> {value}")
        else:
            lines.append(f"<size={size * int(value)}{'' if 'local' in parameter else ' uchar fill=0'}>")
    return "\n".join(lines) + "\n"


def print_summary(runs: dict[str, list[Run]]) -> None:
    print_table(["Tool", "Cases", "Finished", "Median", "Slowest", "Peak memory"],
                ([tool, len(own), sum(run.verdict in DECIDED for run in own),
                  duration(statistics.median(run.seconds for run in own)), max(own, key=lambda run: run.seconds).time,
                  f"{max(run.megabytes for run in own):.0f} MB"] for tool, own in runs.items() if own))


def forum(options: Options) -> None:
    """The forum cases, with Oclgrind beside them on the same launches."""
    runs: dict[str, list[Run]] = {"gridproof": [], "Oclgrind": []}

    def rows(folder: Path) -> Iterator[list[str]]:
        for case in sorted((CASES / "forum").glob("*.cl"))[:options.first]:
            own = check([case, *arguments_of(case)], options)
            runs["gridproof"].append(own)
            row = [case.stem, own.verdict, own.time, f"{own.megabytes:.0f} MB"]
            if options.alone:
                yield row
                continue
            (folder / "case.sim").write_text(simulation(case))
            peer = measure(["oclgrind-kernel", "--data-races", "case.sim"], options, folder).expect(0, None)
            runs["Oclgrind"].append(peer)
            yield row + [peer.time, f"{peer.megabytes:.0f} MB"]

    with scratch_folder() as folder:
        print_table(["Case", "Verdict", "Time", "Memory"] + ([] if options.alone else ["Oclgrind", "Its memory"]),
                    rows(folder))
    print_summary(runs)


def cuda(options: Options) -> None:
    """The CUDA cases."""
    runs = {case.stem: check([case, *arguments_of(case)], options)
            for case in sorted(CASES.rglob("*.cu"))[:options.first]}
    print_summary({"gridproof": list(runs.values())})
    slowest = sorted(runs.items(), key=lambda item: -item[1].seconds)[:5]
    print_table(["Slowest cases", "Verdict", "Time"], ([name, run.verdict, run.time] for name, run in slowest))


COMMANDS: Commands = {
    "forum": (forum, {"--alone": {"action": "store_true", "help": "leave Oclgrind out"}}),
    "cuda": (cuda, {}),
}
