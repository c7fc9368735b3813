"""How the cost grows with the launch, with the kernel and with the project."""
from collections.abc import Callable, Iterator
from pathlib import Path

from cases import CASES
from timing import BenchError, Commands, Options, Run, check, measure, print_table, run_once, scratch_folder

# Forum cases that are correct at any size, with their facts for a number of work-items.
GROWING: dict[str, Callable[[int], str]] = {
    "counter_atomic": lambda n: f"--global 32,{n // 32} --local 2,2 --buffer in={n} --buffer out={n} --buffer hits=1",
    "ticket_zeroed_by_host": lambda n: f"--global {n} --local 64 --buffer found=32",
    "uniform_add_direct": lambda n: f"--global {n} --local 128 --buffer data={2 * n} --buffer totals={n // 128}",
    "scan_sized_for_128_launched_with_128": lambda n: (f"--global {n} --local 128 --buffer data={2 * n} "
                                                       f"--buffer totals={n // 128} --buffer tree=256 --arg n={2 * n}"),
}


def growth(options: Options) -> None:
    """The time of a proof from 2^10 to 2^30 work-items."""
    exponents = range(10, 31, 5)

    def row(name: str) -> list[str]:
        runs = [check([CASES / f"forum/{name}.cl", *GROWING[name](2 ** exponent).split()], options).expect(0)
                for exponent in exponents]
        return [name, *(run.time for run in runs), f"{runs[-1].seconds / runs[0].seconds:.2f}"]

    print_table(["Case", *(f"2^{exponent}" for exponent in exponents), "Growth"],
                map(row, list(GROWING)[:options.first]))


def kernel_of(statements: list[str], elements: int) -> str:
    return (f"// gridproof: global(4096) local(64) buffer(out, {4096 * elements})\n"
            "__kernel void big(__global int *out) {\n    __local int tile[64];\n"
            "    int i = get_global_id(0), lane = get_local_id(0), value = 0;\n"
            + "".join(f"    {statement}\n" for statement in statements) + f"    out[i * {elements}] = value;\n}}\n")


def only_accesses(count: int) -> str:
    """Reads and writes of one buffer with nothing between them, so that every pair may race."""
    return kernel_of([f"out[i * {count} + {k}] = value;" if k % 2 else f"value += out[i * {count} + {k}];"
                      for k in range(count)], count)


def with_barriers(count: int) -> str:
    """Each access needs the barrier that follows it."""
    return kernel_of([(f"value += tile[(lane + {k}) % 64];" if k % 2 else "tile[lane] = value;")
                      + " barrier(CLK_LOCAL_MEM_FENCE);" for k in range(count)], 1)


def size(options: Options) -> None:
    """Kernels of 10, 100 and 1,000 accesses, alone and with as many barriers."""
    def rows(folder: Path) -> Iterator[list[object]]:
        for name, generate in (("accesses", only_accesses), ("accesses and barriers", with_barriers)):
            last: Run | None = None
            for count in (10, 100, 1000)[:options.first]:
                (folder / "big.cl").write_text(generate(count))
                run = check(["big.cl"], options, folder)
                yield [f"{count} {name}", run.verdict, run.time, f"{run.megabytes:.0f} MB",
                       f"{run.seconds / last.seconds:.1f}" if last else "",
                       f"{run.megabytes / last.megabytes:.1f}" if last else ""]
                last = run

    with scratch_folder() as folder:
        print_table(["Kernel", "Verdict", "Time", "Memory", "Time grows by", "Memory grows by"], rows(folder))


def write_project(folder: Path, files: int) -> None:
    """Five launches of a scan in each file. Every fourth file includes rare.h."""
    scan = (CASES / "forum/scan_sized_for_128_launched_with_128.cl").read_text()
    (folder / "rare.h").write_text("#define RARE 1\n")
    spec = "version = 1\n"
    for number in range(files):
        header = '#include "rare.h"\n__constant int rare = RARE;\n' if number % 4 == 0 else ""
        (folder / f"scan{number}.cl").write_text(header + scan.replace("scan_block", f"scan{number}"))
        for local in (16, 32, 64, 128, 256):
            spec += (f'[[launch]]\nfile = "scan{number}.cl"\nname = "{local}"\ngroups = [{number + 2}]\n'
                     f'local = [{local}]\nbuffer = {{ data = "n", totals = {number + 2}, tree = {2 * local} }}\n')
    (folder / "gridproof.toml").write_text(spec)


def project(options: Options) -> None:
    """A project of 200 launches: one worker, two workers, from the cache, and after a header is edited."""
    files = options.first or 40
    cached = [options.tool, "check", "--cache-dir", "cache", "--format", "json", "-j", "2"]
    options.limit *= 10
    with scratch_folder() as folder:
        write_project(folder, files)
        runs = {f"-j {workers}": check(["-j", str(workers)], options, folder) for workers in (1, 2)}
        run_once(cached, options.limit, folder)
        runs["from the cache"] = measure(cached, options, folder)
        (folder / "rare.h").write_text("#define RARE 2\n")
        runs["after editing a header"] = edited = run_once(cached, options.limit, folder)

    stale = {result["file"] for result in edited.expect(0).results if not result["cached"]}
    if stale != {f"scan{number}.cl" for number in range(0, files, 4)}:
        raise BenchError(f"the edit re-verified {sorted(stale)}, which are not the files that include the header")
    print_table(["Run", "Launches", "Verified anew", "Time", "Speed-up"],
                ([name, len(run.expect(0).results), sum(not result["cached"] for result in run.results), run.time,
                  f"{runs['-j 1'].seconds / run.seconds:.2f}"] for name, run in runs.items()))


COMMANDS: Commands = {"growth": (growth, {}), "size": (size, {}), "project": (project, {})}
