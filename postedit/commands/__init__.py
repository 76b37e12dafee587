"""One module a command, with its FLAGS, its ARGUMENTS and `main`.

Each imports the heavy libraries inside `main`, so that `--help` answers at once.
"""
