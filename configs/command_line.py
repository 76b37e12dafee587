"""What all commands share: absl flags, a quick `--help`, and one message for a user's mistake."""

import contextlib
import gc
import io
import logging
import os
import re
import signal
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn

from absl import flags

from configs.errors import UserError

HELP = {"-h", "--help", "-help", "--helpshort", "--helpfull"}
MODEL = "a RUN folder, a SavedModel, a base path, a preset's name or grpc://HOST:PORT/NAME"
_LIST_MARKS = "[']"
# As the last argument, it takes whatever flags the command does not know.
OTHER_FLAGS = "[FLAG]..."
USER_MISTAKE = 2
# As a shell reports SIGINT and SIGPIPE.
INTERRUPTED, CUT_SHORT = 130, 141


def quiet_tensorflow() -> None:
    """Silences TensorFlow's and gRPC's own notes. It must be called before they are imported."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # oneDNN announces itself at any log level, and builds new kernels for every shape of batch.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")


def define_votes(values: flags.FlagValues) -> None:
    flags.DEFINE_string("votes", None, "A table of pairwise votes on the TRAILS.", flag_values=values)


def define_ignore_case(values: flags.FlagValues) -> None:
    text = "A word that the post-edit changed in letter case alone is OK, as in WMT16."
    flags.DEFINE_bool("ignore_case", False, text, flag_values=values)


def run(
    main: Callable[..., int | None],
    values: flags.FlagValues,
    usage: str,
    arguments: Sequence[str] = (),
    argv: Sequence[str] | None = None,
) -> NoReturn:
    """Parses the command line into `values`, calls `main` with the positional arguments, and exits.

    `arguments` are their names; one in square brackets may be left out, and one with dots repeated.
    """
    given = list(sys.argv[1:] if argv is None else argv)
    if HELP & set(given):
        print(_help(usage, values))
        sys.exit(0)
    quiet_tensorflow()
    # Commands keep many records and make few cycles, and each full collection walks all of TensorFlow.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A view may hold more than the locale can spell.
    log = logging.getLogger("postedit")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False
    _unwind_on_signals()
    status = None
    try:
        status = main(*_parse(given, values, arguments))
        sys.stdout.flush()
    except BrokenPipeError as error:
        # The reader has what it wanted, as with `| head`. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = status or (CUT_SHORT if isinstance(error, _GateCutShort) else 0)
    except (UserError, OSError) as error:
        named = isinstance(error, OSError) and error.filename is not None
        message = f"{error.filename}: {error.strerror}." if named else error  # type: ignore[union-attr]
        print(f"error: {message}", file=sys.stderr)
        status = USER_MISTAKE
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        status = INTERRUPTED
    sys.exit(status or 0)


class _GateCutShort(BrokenPipeError):
    pass


@contextlib.contextmanager
def gate(is_gate: bool = True) -> Iterator[None]:
    """Wraps work whose exit status is a verdict, which must not be a pass if its reader stops early."""
    try:
        yield
    except BrokenPipeError as error:
        raise _GateCutShort if is_gate else error from None


def _unwind_on_signals() -> None:
    """By default these end the process at once, and leave its partial outputs behind."""
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))


def _parse(given: list[str], values: flags.FlagValues, arguments: Sequence[str]) -> list[str]:
    # `--ignore-case` and `--ignore_case` are one flag.
    spelled = [re.sub(r"(?<=^--)[\w-]+", lambda name: name[0].replace("-", "_"), word) for word in given]
    try:
        positional = values(["postedit", *spelled], known_only=OTHER_FLAGS in arguments)[1:]
    except flags.Error as error:
        if missing := re.match(r"flag --(\w+)=None", str(error)):
            raise UserError(f"--{missing[1]} is missing. {values[missing[1]].help}") from error
        raise UserError(f"{' '.join(str(error).split()).rstrip('.')}. See --help.") from error
    if len(positional) < sum(not name.startswith("[") for name in arguments):
        raise UserError(f"{arguments[len(positional)].rstrip('.')} is missing. See --help.")
    if len(positional) > len(arguments) and not any(name.endswith("...") for name in arguments):
        raise UserError(f"unexpected argument {positional[len(arguments)]!r}. See --help.")
    return positional


def _help(usage: str, values: flags.FlagValues) -> str:
    lines = [textwrap.dedent(usage).strip(), ""]
    for name in values:
        flag = values[name]
        default = "" if not flag.default else f" (default: {str(flag.default).strip(_LIST_MARKS)})"
        # absl adds a line of its own to the help of a flag that can be repeated.
        meaning = flag.help.partition(";\n")[0]
        lines.append(f"  --{name}")
        lines.append(textwrap.indent(textwrap.fill(f"{meaning}{default}", 90), " " * 6))
    return "\n".join(lines).rstrip()
