"""The `leafwise` command. A command's module is imported only when it runs, which keeps `--help` instant."""

import os
import pkgutil
import sys
from collections.abc import Sequence

from leafwise.cli.arguments import parser
from leafwise.cli.terminal import complain, report
from leafwise_core.errors import LeafwiseError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    try:
        status: int | None = pkgutil.resolve_name(f"leafwise.cli.{args.run}")(args)
        sys.stdout.flush()
    except LeafwiseError as error:
        report(error, as_json=getattr(args, "json", False))
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status or 0
