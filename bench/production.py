"""Kernels that people ship, with the launches that their own host code makes. Their sources are not in this project."""
import hashlib
import re
import statistics
import tomllib
from collections.abc import Iterator
from pathlib import Path

from sweep import source_files
from timing import DECIDED, ROOT, BenchError, Commands, Options, Run, check, duration, print_table, scratch_folder

PROJECTS = {
    "darktable": "darktable 4.2.1: data/kernels",
    "ggml": "ggml d99724f2: src/ggml-opencl/kernels",
    "llmc": "llm.c f1e2ace: dev/cuda",
}
ATTRIBUTE = r"(?:(?:__launch_bounds__|__attribute__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*)*"
DEFINITION = re.compile(rf"\b(?:kernel|__kernel|__global__)\s+{ATTRIBUTE}void\s+{ATTRIBUTE}(\w+)\s*\(")


def draw(options: Options) -> None:
    """The kernels of a folder in a seeded order, from which those in bench/production are taken."""
    kernels = {(file.name, name) for file in source_files(options.folder)
               for name in DEFINITION.findall(re.sub(r"//.*|/\*[\s\S]*?\*/", "", file.read_text(errors="replace")))}
    order = sorted(kernels, key=lambda kernel: hashlib.sha256(f"{options.seed} {' '.join(kernel)}".encode()).digest())
    print_table([f"Of {len(kernels)}", "File", "Kernel"],
                ([rank, *kernel] for rank, kernel in enumerate(order[:options.first or 20], 1)))


def production(options: Options) -> None:
    """The launches in bench/production, each in a process of its own."""
    projects = {name: getattr(options, name) for name in PROJECTS if getattr(options, name)}
    if not projects:
        raise BenchError("give the folder of at least one project: --" + ", --".join(PROJECTS))
    runs: dict[str, list[Run]] = {}

    def rows(folder: Path) -> Iterator[list[str]]:
        for project, sources in projects.items():
            (folder / project).symlink_to(sources.resolve())
            for spec in sorted((ROOT / "bench/production").glob(f"{project}*.toml")):
                shared, *launches = re.split(r"^(?=\[\[launch\]\])", spec.read_text(), flags=re.M)
                for launch in launches[:options.first]:
                    entry = tomllib.loads(launch)["launch"][0]
                    if options.kernel and options.kernel not in entry["kernel"]:
                        continue
                    (folder / "gridproof.toml").write_text(shared + launch)
                    run = check(["--no-advice", "--timeout", str(options.limit * 0.95)], options, folder)
                    runs.setdefault(spec.stem, []).append(run)
                    findings = [finding for result in run.results for finding in result["findings"]]
                    findings.sort(key=lambda finding: not finding["confirmed"])
                    findings += [result["error"] for result in run.results if "error" in result]
                    yield [spec.stem, f"{entry['kernel']} {entry.get('name', '')}".strip(), run.verdict, run.time,
                           findings[0]["message"].splitlines()[0] if findings else run.errors.strip()]

    with scratch_folder() as folder:
        print_table(["Spec", "Kernel", "Verdict", "Time", "First finding"], rows(folder))
    runs["all drawn"] = [run for project in projects for run in runs.get(project, [])]
    print_table(["Spec", "Launches", "Decided", "Median", "Slowest"],
                ([spec, len(own), sum(run.verdict in DECIDED for run in own),
                  duration(statistics.median(run.seconds for run in own)), max(own, key=lambda run: run.seconds).time]
                 for spec, own in runs.items() if own))


COMMANDS: Commands = {
    "draw": (draw, {"folder": {"type": Path}, "--seed": {"type": int, "default": 1}}),
    "production": (production, {
        **{f"--{name}": {"type": Path, "metavar": "FOLDER", "help": origin} for name, origin in PROJECTS.items()},
        "--kernel": {"help": "only the kernels with this in their names"},
    }),
}
