"""gridproof's benchmarks. Each prints Markdown tables; docs/performance.md gives their methods."""
import argparse
import sys
from pathlib import Path

import capturing
import cases
import corpus
import production
import scaling
import sweep
from timing import ROOT, BenchError


def main() -> int:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--tool", type=lambda path: Path(path).resolve(), default=ROOT / "build/gridproof")
    shared.add_argument("--runs", type=int, default=5, help="a time is the median of this many runs (default: 5)")
    shared.add_argument("--limit", type=float, default=30, help="seconds for one run of one tool (default: 30)")
    shared.add_argument("--first", type=int, help="only the first N inputs")

    parser = argparse.ArgumentParser(prog="python3 bench", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="BENCHMARK")
    for module in (cases, scaling, corpus, capturing, sweep, production):
        for name, (run, arguments) in module.COMMANDS.items():
            command = commands.add_parser(name, parents=[shared], help=run.__doc__, description=run.__doc__)
            command.set_defaults(run=run)
            for flag, settings in arguments.items():
                command.add_argument(flag, **settings)

    options = parser.parse_args()
    if not options.tool.is_file():
        parser.error(f"{options.tool} is not built; run scripts/gridproof --version")
    try:
        options.run(options)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


sys.exit(main())
