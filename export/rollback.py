"""Withdraws the highest version, so that servers go back to the one before it.

usage: python -m export.rollback BASE_PATH

The version is kept, renamed to withdrawn-N. Repeat the command to go further back.
"""

from pathlib import Path

from absl import flags

from configs import command_line

ARGUMENTS = ["BASE_PATH"]
FLAGS = flags.FlagValues()


def main(base: str) -> None:
    from export.release.base_path import roll_back

    withdrawn, serving = roll_back(Path(base))
    print(f"Withdrew version {withdrawn}; the highest is now {serving}.")


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
