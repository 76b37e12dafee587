"""postedit's packages have common names, so a user's own module of such a name can take the place of one."""

import importlib.util
from pathlib import Path

TO_RUN = ("configs", "corpora", "serving")
TO_TRAIN = (*TO_RUN, "models", "export", "trainers")


def check(packages: tuple[str, ...]) -> None:
    root = Path(__file__).resolve().parents[1]
    for name in packages:
        found = importlib.util.find_spec(name)
        place = found and (found.origin or next(iter(found.submodule_search_locations or ()), None))
        if place and Path(place).resolve() != root / name / "__init__.py":
            raise ImportError(
                f"{place.removesuffix('/__init__.py')} is in the way: postedit has a package called {name} "
                "too. Rename yours, or use the postedit command, which does not import from your folder."
            )
