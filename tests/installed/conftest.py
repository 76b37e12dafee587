import shutil

import filelock
import pytest

from tests.installed.installation import Shell, install


@pytest.fixture(scope="session")
def installed(shared_folder):
    """Returns the folder that holds `dist` and `venv`."""
    folder = shared_folder / "installed"
    with filelock.FileLock(shared_folder / "installed.lock"):
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / "ready").touch()
    return folder


@pytest.fixture
def shell(installed, tmp_path):
    yield Shell(installed / "venv", tmp_path)
    # A fine-tuned preset and its pushed copy take gigabytes.
    shutil.rmtree(tmp_path)
