"""`python -m vimpci.study --help` lists the commands."""

import sys

from vimpci.study.commands import main

if __name__ == "__main__":
    main(sys.argv[1:])
