"""The `postedit` command."""

import importlib
import sys

from configs import command_line
from configs.errors import suggestion

# Each command's module.
COMMANDS = {
    "check": "check",
    "apply": "apply",
    "review": "review",
    "tag": "tag",
    "rank": "rank",
    "label": "label",
    "evaluate": "evaluate",
    "import": "import_",
    "simulate": "simulate",
    "demo": "demo",
}


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    modules = {
        command: importlib.import_module(f"postedit.commands.{own}") for command, own in COMMANDS.items()
    }
    if name in modules:
        module = modules[name]
        command_line.run(module.main, module.FLAGS, module.__doc__ or "", module.ARGUMENTS, arguments)
    if name not in command_line.HELP:
        print(f"error: no command {name!r}. {suggestion(name, COMMANDS)}", file=sys.stderr)
        sys.exit(command_line.USER_MISTAKE)
    print("usage: postedit COMMAND [--help]\n")
    for command, module in modules.items():
        print(f"  {command:<10}{(module.__doc__ or '').splitlines()[0]}")
    print("\nTo train and serve: python -m trainers.vdagger, trainers.siamese, export.push, serving.server.")
