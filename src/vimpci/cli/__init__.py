"""The `vimpci` command. It imports pandas and Numba late, so that `--help` answers at once."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from vimpci.cli.parser import parse
from vimpci.errors import InputError
from vimpci.questions import OpenQuestions
from vimpci.wording import printable, shell_wording


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("vimpci").setLevel(logging.INFO)
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        with shell_wording():
            options.pop("command")(options)
    except OpenQuestions as questions:
        return _fail(*str(questions).splitlines(), status=2)
    except InputError as error:
        return _fail(str(error), status=2)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python must not flush to it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.strerror or error}.", status=1)
    except MemoryError:
        return _fail("Out of memory. Try fewer --jobs or --imputations.", status=1)
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(*lines: str, status: int) -> int:
    print("vimpci: error:", "\n".join(map(printable, lines)), file=sys.stderr)
    return status
