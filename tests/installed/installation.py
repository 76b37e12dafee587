"""The wheel in a virtual environment of its own, and a user's shell in which it is all there is."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
_PATIENCE = 900


def install(folder):
    """Builds from a copy of the files that git would hold, and installs only the declared dependencies."""
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listed, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "source", "--out-dir", "dist"], cwd=folder, check=True)
    shutil.rmtree(folder / "source")
    [wheel] = folder.glob("dist/*.whl")
    subprocess.run([*uv, "venv", "--python", sys.executable, "venv"], cwd=folder, check=True)
    subprocess.run([*uv, "pip", "install", "--python", "venv", wheel], cwd=folder, check=True)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


def wait_until(condition, problem):
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        assert time.monotonic() < deadline, problem
        time.sleep(0.1)


class Shell:
    """Runs each command line as its own process, in `folder`."""

    def __init__(self, venv, folder):
        self.folder = folder
        left_out = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV")
        self.variables = {name: value for name, value in os.environ.items() if name not in left_out}
        self.variables["PATH"] = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        self.variables["no_proxy"] = "127.0.0.1"

    def run(self, line, statuses=(0,), given=""):
        """Returns what the command printed. `given` is its standard input."""
        done = subprocess.run(
            ["bash", "-c", line],
            cwd=self.folder,
            env=self.variables,
            input=given,
            capture_output=True,
            text=True,
            timeout=_PATIENCE,
        )
        report = f"{line}\nended with {done.returncode}:\n{done.stdout[-1000:]}\n{done.stderr[-3000:]}"
        assert done.returncode in statuses and "Traceback" not in done.stderr, report
        return done.stdout

    @contextlib.contextmanager
    def serving(self, line):
        """Keeps a server running, which must then stop cleanly."""
        words = ["bash", "-c", f"exec {line}"]
        with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("w") as stream:
            log = Path(stream.name)
            server = subprocess.Popen(words, cwd=self.folder, env=self.variables, stderr=stream)
            try:
                wait_until(lambda: "Listening on" in log.read_text() or server.poll() is not None, line)
                assert server.poll() is None, log.read_text()
                yield
            finally:
                server.send_signal(signal.SIGTERM)
                server.wait()
            assert server.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()
