#!/usr/bin/env python3
"""Runs each command in the ```console blocks of Markdown pages, and compares its output with what the page shows.

A page's commands run in order, in a scratch folder with a copy of examples/. There `gridproof` and `scripts/gridproof`
are the built program.
"""
import argparse
import difflib
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)$", re.M)


def with_real_outputs(text, tool):
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch)
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "scripts").mkdir()
        (folder / "scripts/gridproof").symlink_to(tool)
        environment = dict(os.environ, PATH=f"{folder}/scripts:{os.environ['PATH']}", LC_ALL="C",
                           GRIDPROOF_CACHE_DIR=f"{folder}/cache")
        status = 0

        def transcript(command):
            nonlocal status
            run = subprocess.run(["bash", "-c", f"(exit {status}); {command}"], cwd=folder, env=environment, text=True,
                                 stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            status = run.returncode
            return f"$ {command}\n{run.stdout}"

        return BLOCK.sub(lambda block: f"```console\n{''.join(map(transcript, COMMAND.findall(block[1])))}```", text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=pathlib.Path, help="default: every page that has such a block")
    parser.add_argument("--tool", type=pathlib.Path, default=ROOT / "build/gridproof")
    parser.add_argument("--rewrite", action="store_true", help="put the real outputs into the pages")
    options = parser.parse_args()

    pages = options.pages or [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
                              if BLOCK.search(page.read_text())]
    stale = False
    for page in pages:
        shown = page.read_text()
        if not BLOCK.search(shown):
            sys.exit(f"{page} has no console block")
        real = with_real_outputs(shown, options.tool.resolve())
        sys.stdout.writelines(difflib.unified_diff(shown.splitlines(True), real.splitlines(True), str(page), "real"))
        if options.rewrite:
            page.write_text(real)
        stale |= real != shown
    if stale and not options.rewrite:
        sys.exit("If the real outputs are right, run tests/docs/transcripts.py --rewrite")


if __name__ == "__main__":
    main()
