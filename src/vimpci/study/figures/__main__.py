"""Draw one figure from a folder of summary tables."""

import argparse
import gc
from pathlib import Path

from vimpci.study.figures.catalogue import FIGURES
from vimpci.study.figures.drawing import draw, save
from vimpci.study.figures.words import ORIGINAL_N
from vimpci.study.summaries import FILES, read_summary


def main() -> None:
    """Run ``python -m vimpci.study.figures``."""
    parser = argparse.ArgumentParser(prog="python -m vimpci.study.figures", description=__doc__)
    parser.add_argument("name", choices=FIGURES)
    parser.add_argument("--tables", type=Path, required=True, help="the folder of summary tables")
    parser.add_argument("--level", type=float, default=0.95, help="the intervals' nominal level")
    parser.add_argument(
        "--truth-size", type=int, default=ORIGINAL_N, help="the n of the original's truth"
    )
    parser.add_argument("--output", type=Path, nargs="+", required=True, help="PDF or PNG files")
    args = parser.parse_args()
    if any(path.suffix not in (".pdf", ".png") for path in args.output):
        parser.error("each --output must end in .pdf or .png")
    tables = {name: read_summary(args.tables / FILES[name]) for name in FIGURES[args.name].tables}
    save(draw(args.name, tables, args.level, args.truth_size), args.output)


if __name__ == "__main__":
    gc.disable()  # looking for garbage takes a quarter of this short process's time
    main()
    gc.freeze()  # or Python looks once more as it exits
