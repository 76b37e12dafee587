import signal
import subprocess
import sys
import time

import httpx
import pytest

from tests.postedit.review.desks import Desk


class App:
    """`postedit review` in a process of its own, in a folder of its own."""

    def __init__(self, folder):
        self.folder, self.process, self.port = folder, None, 0

    def start(self, *arguments):
        self.arguments = arguments or self.arguments
        # A shell starts a background job, such as this suite, with Ctrl-C ignored.
        interruptible = ["env", "--default-signal=INT"]
        command = [
            *interruptible,
            sys.executable,
            "-m",
            "postedit",
            "review",
            f"--port={self.port}",
            "--model=none",
        ]
        self.process = subprocess.Popen(
            [*command, *self.arguments], cwd=self.folder, stdout=subprocess.PIPE, text=True
        )
        with self.process.stdout as printed:
            self.link = printed.readline().strip()
        self.port = httpx.URL(self.link).port
        self.wait_for(lambda: self.ask("status")["activity"] != "Reading the files")
        return self

    def stop(self, number=signal.SIGKILL):
        self.process.send_signal(number)
        return self.process.wait(30)

    def restart(self):
        self.stop()
        self.start()

    def post(self, action, link=None, **values):
        return CLIENT.post(f"{link or self.link}api/{action}", json=values)

    def ask(self, action, link=None, **values):
        answer = self.post(action, link, **values)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def invite(self, name, role="worker"):
        return f"http://127.0.0.1:{self.port}/{self.ask('invite', name=name, role=role)}/"

    def wait_for(self, condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)


CLIENT = httpx.Client(trust_env=False, timeout=120, limits=httpx.Limits(max_keepalive_connections=0))


@pytest.fixture
def app(tmp_path):
    running = App(tmp_path)
    yield running
    if running.process:
        running.stop()


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = Desk()
    yield made
    made.stop()


@pytest.fixture
def catalogue(write):
    def write_catalogue(*entries, name="de.po"):
        header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: {name[:2]}\\n"\n'
        return write(
            name, header + "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in entries)
        )

    return write_catalogue
