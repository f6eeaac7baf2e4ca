#!/usr/bin/env python3
"""Compiles the Triton kernels without a GPU, and keeps their IR, PTX and cubins.

The files are FOLDER/ARCH/KERNEL.{ll,ptx,cubin}. The back end is Triton's own,
unless the environment enables PTXFold.
"""

import argparse
import sys
from pathlib import Path

from launches import ARCHITECTURES, LAUNCHES, Launch


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--arch",
        action="append",
        choices=ARCHITECTURES,
        help="may be repeated (default: all)",
    )
    parser.add_argument(
        "--kernel",
        action="append",
        choices=[launch.name for launch in LAUNCHES],
        metavar="NAME",
        help="may be repeated (default: all of %(choices)s)",
    )


def selected(options: argparse.Namespace) -> tuple[list[str], list[Launch]]:
    return options.arch or list(ARCHITECTURES), [
        launch
        for launch in LAUNCHES
        if not options.kernel or launch.name in options.kernel
    ]


def save(launch: Launch, arch: str, folder: Path) -> None:
    stages = launch.compile(arch).asm
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{launch.name}.ll").write_text(stages["llir"], "utf-8")
    (folder / f"{launch.name}.ptx").write_text(stages["ptx"], "utf-8")
    (folder / f"{launch.name}.cubin").write_bytes(stages["cubin"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    add_selection(parser)
    options = parser.parse_args()
    archs, launches = selected(options)
    try:
        for arch in archs:
            for launch in launches:
                save(launch, arch, options.folder / arch)
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
