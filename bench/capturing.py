"""What `gridproof run` costs a program, and how it compares with simulating the program."""
import dataclasses
from pathlib import Path

from timing import ROOT, Command, Commands, Options, measure, print_table, run_once, scratch_folder


def compile_host(name: str, folder: Path, *libraries: str) -> Path:
    run_once(["cc", "-O2", ROOT / f"bench/hosts/{name}.c", "-o", folder / name, "-lOpenCL", *libraries], 60).expect(0)
    return folder / name


def under_capture(options: Options, folder: Path, *flags: str | Path) -> Command:
    return [options.tool, "run", "--no-cache", "-o", folder / "report.txt", *flags, "--"]


@dataclasses.dataclass(frozen=True, order=True)
class Loop:
    microseconds: float
    kilobytes: float


def overhead(options: Options) -> None:
    """The time and memory that capture adds to a repeated launch."""
    def best(command: Command) -> Loop:
        return min(Loop(*map(float, run_once(command, options.limit).expect(0).output.split()))
                   for _ in range(options.runs))

    with scratch_folder() as folder:
        host = compile_host("repeat", folder)

        def row(launches: int) -> list[object]:
            plain, captured = (best([*prefix, host, str(launches)]) for prefix in ([], under_capture(options, folder)))
            return [launches, f"{plain.microseconds:.1f} µs", f"{captured.microseconds:.1f} µs",
                    f"{captured.microseconds - plain.microseconds:.1f} µs",
                    f"{plain.kilobytes:.0f} kB", f"{captured.kilobytes:.0f} kB"]

        print_table(["Launches", "Each, plain", "Each, captured", "Added", "Memory growth, plain", "Captured"],
                    map(row, (1000, 10000, 100000)[:options.first]))


def sdot(options: Options) -> None:
    """CLBlast's SDOT, verified and under Oclgrind's race detector."""
    with scratch_folder() as folder:
        program: Command = [compile_host("sdot", folder, "-lclblast"), str(2 ** options.exponent)]
        # This run also fills the device's own cache of compiled kernels.
        run_once([*under_capture(options, folder, "--save", folder), *program], 10 * options.limit).expect(0, 1, 3)
        peer = run_once(["oclgrind", "--data-races", *program], 10 * options.limit).expect(0, None)
        alone = measure(program, options).expect(0)
        own = {"`gridproof run`, the program included": measure([*under_capture(options, folder), *program], options),
               "`gridproof check` on the saved launches": measure([options.tool, "--no-cache", folder], options)}
    print_table([f"SDOT on 2^{options.exponent} elements", "Verdict", "Time", "Faster than Oclgrind"],
                [["The program alone", "", alone.time, ""], ["`oclgrind --data-races`", "", peer.time, ""],
                 *([name, run.verdict, run.time, f"{peer.seconds / run.seconds:.1f}"] for name, run in own.items())])


COMMANDS: Commands = {
    "overhead": (overhead, {}),
    "sdot": (sdot, {"--exponent": {"type": int, "default": 20, "help": "for 2^N elements (default: 20)"}}),
}
