"""Runs the experiments that test the paper's claims, draws their figures, and prints verdicts."""
from __future__ import annotations

import argparse
import os
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

from capsync_plots import style
from capsync_plots.result import Result
from catalogue import EXPERIMENTS, QUICK
from verdicts import Row

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "figures.md"


def solve(scenario: str, folder: Path, quick: bool) -> Result:
    """Resumes the scenario's file, or replaces it if the scenario has been edited."""
    path = folder / f"{scenario}.h5"
    command = [os.environ["CAPSYNC"], "run", str(HERE / "scenarios" / f"{scenario}.yaml"),
               "--quiet", "-o", str(path)]
    command += [f"--sweep={axis}" for axis in QUICK.get(scenario, []) if quick]
    is_stale = subprocess.run([*command, "--dry-run"], capture_output=True).returncode != 0
    status = subprocess.run(command + ["--force"] * is_stale).returncode
    if status != 0:
        sys.exit(status)
    return Result(path)


def conduct(name: str, folder: Path, quick: bool) -> list[Row]:
    print(f"Running {name}", file=sys.stderr)
    experiment = EXPERIMENTS[name]
    results = {scenario: solve(scenario, folder, quick) for scenario in experiment.scenarios}
    figure = experiment.draw(results)
    for suffix in ("png", "pdf"):
        style.save(figure, folder / f"{name}.{suffix}")
    return experiment.judge(results)


def changed_verdicts(rows: list[Row]) -> list[str]:
    published = {cells[1].strip(): cells[4].strip() for line in PAGE.read_text().splitlines()
                 if len(cells := line.split("|")) == 6}
    return [f"'{row.claim}' now {row.verdict}, but {PAGE.name} says: {published.get(row.claim)}"
            for row in rows if published.get(row.claim) != row.verdict]


def main() -> None:
    parser = argparse.ArgumentParser(prog="reproduce", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"any of {', '.join(EXPERIMENTS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="with fewer points and seeds")
    parser.add_argument("--check", action="store_true",
                        help="fail if a verdict differs from that in docs/figures.md")
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER",
                        help="for results and figures (default: reproduced, or reproduced-quick)")
    options = parser.parse_args()
    for name in set(options.names) - set(EXPERIMENTS):
        parser.error(f"no experiment '{name}'; there are {', '.join(EXPERIMENTS)}")
    folder = options.output or Path("reproduced-quick" if options.quick else "reproduced")
    folder.mkdir(parents=True, exist_ok=True)

    rows = [row for name in options.names or EXPERIMENTS
            for row in conduct(name, folder, options.quick)]
    table = "\n".join(["| Claim | Predicted | Measured | Verdict |", "|---|---|---|---|",
                       *(f"| {' | '.join(astuple(row))} |" for row in rows)])
    (folder / "verdicts.md").write_text(table + "\n", encoding="utf-8")
    print(table)
    print(f"Figures and results are in {folder}", file=sys.stderr)
    if options.check and (changes := changed_verdicts(rows)):
        sys.exit("\n".join(changes))


if __name__ == "__main__":
    main()
