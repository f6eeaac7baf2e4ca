#!/usr/bin/env python3
"""Draws the manual's chart, as SVG, from the output of ptxfold-compare --json.

Each source file gets a bar for each compiler: the geometric mean of its kernels'
instructions, as a share of stock's. No file is left out, so losses show too.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import geometric_mean
from typing import Any

PANELS = {"address": "Address instructions", "total": "All instructions"}
COLOURS = {"PTXFold": "#3b7dd8", "nvcc": "#a5adb8"}
LABEL_WIDTH, PANEL_WIDTH, BAR_ROOM = 170, 330, 280
TOP, BAR_HEIGHT, ROW_GAP = 76, 11, 8
# This grey is legible on both light and dark pages.
STYLE = "text{font:12px sans-serif;fill:#7d8590}.b{font-weight:bold}.s{font-size:10px}"


@dataclass
class Row:
    label: str
    kernels: list[Any]

    def share(self, compiler: str, measure: str) -> float | None:
        """As in ptxfold-compare, a count of zero is taken for one."""
        ratios = [
            max(kernel[compiler.lower()][measure], 1) / max(kernel["stock"][measure], 1)
            for kernel in self.kernels
            if compiler.lower() in kernel
        ]
        return geometric_mean(ratios) if ratios else None


def group_by_file(kernels: list[Any]) -> list[Row]:
    rows: dict[str, Row] = {}
    for kernel in kernels:
        label = Path(kernel["file"]).stem.replace("_", " ")
        rows.setdefault(kernel["file"], Row(label, [])).kernels.append(kernel)
    ordered = sorted(
        rows.values(), key=lambda row: row.share("PTXFold", "address") or 0
    )
    return [Row(f"all {len(kernels)} kernels", kernels), *ordered]


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" class="{style}" text-anchor="{anchor}">'
        f"{escape(words)}</text>"
    )


def bar(x: float, y: float, width: float, compiler: str) -> str:
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" '
        f'height="{BAR_HEIGHT - 1}" fill="{COLOURS[compiler]}"/>'
    )


def row_top(index: int, compilers: list[str]) -> int:
    return TOP + index * (BAR_HEIGHT * len(compilers) + ROW_GAP)


def draw_panel(
    left: int, measure: str, rows: list[Row], compilers: list[str]
) -> list[str]:
    shares = {
        (row_top(index, compilers) + place * BAR_HEIGHT, compiler): share
        for index, row in enumerate(rows)
        for place, compiler in enumerate(compilers)
        if (share := row.share(compiler, measure)) is not None
    }
    scale = BAR_ROOM / max(1, *shares.values())
    shapes = [
        text(left, TOP - 26, PANELS[measure], "b"),
        text(left + scale, TOP - 9, "stock", "s", "middle"),
        (
            f'<path d="M{left + scale:.1f} {TOP - 5}V{row_top(len(rows), compilers)}" '
            'stroke="#7d859080" stroke-dasharray="3"/>'
        ),
    ]
    for (y, compiler), share in shares.items():
        shapes.append(bar(left, y, share * scale, compiler))
        # Keep the label away from the line that marks stock's value.
        after = left + max(share, 1) * scale + 4
        style = "s b" if compiler == "PTXFold" else "s"
        shapes.append(text(after, y + 9, f"{share:.0%}", style))
    return shapes


def draw(report: Any) -> str:
    rows = group_by_file([kernel for kernel in report["kernels"] if "stock" in kernel])
    compilers = [name for name in COLOURS if rows[0].share(name, "total") is not None]
    width = LABEL_WIDTH + PANEL_WIDTH * len(PANELS)
    title = (
        f"Machine code against stock LLVM ({report['arch']}, ptxas {report['ptxas']}, "
        "static counts; shorter is better)"
    )
    shapes = [f"<title>{escape(title)}</title>", text(8, 18, title, "b")]
    for place, compiler in enumerate(compilers):
        y = 34 + place * 15
        shapes += [bar(8, y, BAR_HEIGHT, compiler), text(24, y + 9, compiler)]
    for index, row in enumerate(rows):
        middle = row_top(index, compilers) + BAR_HEIGHT * len(compilers) / 2
        style = "" if index else "b"
        shapes.append(text(LABEL_WIDTH - 8, middle + 4, row.label, style, "end"))
    for place, measure in enumerate(PANELS):
        shapes += draw_panel(
            LABEL_WIDTH + place * PANEL_WIDTH, measure, rows, compilers
        )
    height = row_top(len(rows), compilers) + 4
    return "\n".join(
        [
            (
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
                f'viewBox="0 0 {width} {height}"><style>{STYLE}</style>'
            ),
            *shapes,
            "</svg>",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=argparse.FileType("rb"), help="a file, or -")
    parser.add_argument("--version", action="version", version="PTXFold chart")
    source = parser.parse_args().report
    try:
        chart = draw(json.load(source))
    except (ValueError, LookupError, TypeError):
        sys.exit(
            f"{source.name} is not a report of ptxfold-compare --json with kernels"
        )
    print(chart)


if __name__ == "__main__":
    main()
