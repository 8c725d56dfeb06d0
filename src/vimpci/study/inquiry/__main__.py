"""`python -m vimpci.study.inquiry` is `python -m vimpci.study inquiry`."""

import sys

from vimpci.study.commands import main

if __name__ == "__main__":
    main(["inquiry", *sys.argv[1:]])
