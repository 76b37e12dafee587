"""A small gRPC server for laptops and CI that speaks TF Serving's protocol.

usage: python -m serving.server --model_name NAME --model_base_path BASE_PATH [--port 8500]
       python -m serving.server --model_config_file models.config
"""

import logging
import signal
import threading
from pathlib import Path

from absl import flags

from configs import command_line
from configs.errors import UserError

FLAGS = flags.FlagValues()
flags.DEFINE_string("model_name", "default", "The name that clients ask for.", flag_values=FLAGS)
flags.DEFINE_string("model_base_path", None, "A folder of numbered versions.", flag_values=FLAGS)
flags.DEFINE_string("model_config_file", None, "A models.config, in place of those two.", flag_values=FLAGS)
flags.DEFINE_string("host", "127.0.0.1", "The address to listen on. There is no login.", flag_values=FLAGS)
flags.DEFINE_integer("port", 8500, "0 picks a free port.", 0, 65535, flag_values=FLAGS)
flags.DEFINE_float(
    "file_system_poll_wait_seconds", 1, "How often to look for versions.", 0.01, flag_values=FLAGS
)
flags.DEFINE_integer("max_message_mib", 32, "Larger requests are refused.", 1, 2047, flag_values=FLAGS)
flags.DEFINE_integer("max_waiting", 64, "More waiting requests are refused.", 0, flag_values=FLAGS)


def main() -> None:
    if bool(FLAGS.model_base_path) == bool(FLAGS.model_config_file):
        raise UserError("give either --model_base_path or --model_config_file. See --help.")
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    from serving.embedded import model_config
    from serving.embedded.server import Server

    if FLAGS.model_config_file:
        models = model_config.read_models(Path(FLAGS.model_config_file))
    else:
        models = [model_config.model_entry(FLAGS.model_name, Path(FLAGS.model_base_path).absolute())]
    limits = FLAGS.file_system_poll_wait_seconds, FLAGS.max_message_mib, FLAGS.max_waiting
    with Server(models, FLAGS.host, FLAGS.port, *limits) as server:
        logging.getLogger("postedit").info("Listening on %s", server.address)
        # A signal that lands on another thread is handled only when this one wakes.
        while not stop.wait(0.2):
            pass


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
