"""Opens a web app in which to mend, suggest, rate and rank translations.

usage: postedit review PATH... [--port N] [--store FILE]

PATH is what `postedit check` takes, or a TRAILS table. It prints the editor's address; from there, you invite
workers and an expert. Stop it with Ctrl-C, and start it again to go on.
"""

import contextlib
import logging
from pathlib import Path

from absl import flags

from configs import command_line
from postedit.checking import settings
from serving import locations

ARGUMENTS = ["[PATH]..."]
FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "store",
    None,
    "Where the work is kept; else the project's postedit-review.sqlite.",
    flag_values=FLAGS,
)
flags.DEFINE_bool("end_old_links", False, "Ends the editor's links of earlier starts.", flag_values=FLAGS)
flags.DEFINE_integer("port", 8600, "0 picks a free port.", 0, 65535, flag_values=FLAGS)
flags.DEFINE_string("host", "127.0.0.1", "The address to listen on.", flag_values=FLAGS)
flags.DEFINE_multi_string(
    "public_host", [], "A name or an address that others reach it under. Repeatable.", flag_values=FLAGS
)
flags.DEFINE_string(
    "ranker",
    None,
    f"A ranker: {command_line.MODEL}; or none. Else {locations.DEFAULT_RANKER}, or none with --model none.",
    flag_values=FLAGS,
)
settings.define(FLAGS)

_GRACE_SECONDS = 5


def main(*names: str) -> None:
    from postedit.review import links, location, ranker
    from postedit.review.app import application
    from postedit.review.background import Background
    from postedit.review.session import Session
    from postedit.review.store import Store
    from serving import listening

    project = settings.project(FLAGS, names)
    ranker_name = ranker.chosen(FLAGS.ranker, project.model)
    for model in {project.model, ranker_name} - {"none"}:
        if not locations.is_remote(model):
            locations.stored(model)
    path = Path(FLAGS.store) if FLAGS.store else location.default()
    own = "127.0.0.1" if FLAGS.host in ("0.0.0.0", "::") else FLAGS.host
    hosts = [listening.address(name.lower(), 0)[:-2] for name in (*FLAGS.public_host, own, "localhost")]
    with (
        listening.bound(FLAGS.host, FLAGS.port) as listener,
        contextlib.closing(Store(path)) as store,
    ):
        location.hide_from_git(path)
        with store.transaction() as database:
            token = links.new_token(database, FLAGS.end_old_links)
        session = Session(store, project, ranker_name, lambda: settings.project(FLAGS, names).files)
        background = Background(session)
        background.start()
        logging.getLogger("postedit").info("The work is kept in %s. Open this address:", path)
        print(f"http://{hosts[0]}:{listener.getsockname()[1]}/{token}/", flush=True)
        try:
            listening.http_server(application(session, hosts), _GRACE_SECONDS).run([listener])
        finally:
            background.stop()
