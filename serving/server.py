"""A small server for laptops and CI that speaks TF Serving's protocols, and takes its flags.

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
from serving.runners.importing import import_tensorflow_alone

FLAGS = flags.FlagValues()
flags.DEFINE_string("model_name", "default", "The name that clients ask for.", flag_values=FLAGS)
flags.DEFINE_string("model_base_path", None, "A folder of numbered versions.", flag_values=FLAGS)
flags.DEFINE_string("model_config_file", None, "A models.config, in place of those two.", flag_values=FLAGS)
flags.DEFINE_string("host", "127.0.0.1", "The address to listen on. There is no login.", flag_values=FLAGS)
flags.DEFINE_integer("port", 8500, "0 picks a free port.", 0, 65535, flag_values=FLAGS)
flags.DEFINE_float(
    "file_system_poll_wait_seconds", 1, "How often to look for versions; 0 for once.", 0, flag_values=FLAGS
)
flags.DEFINE_integer("rest_api_port", 0, "The port of the REST API; 0 for none.", 0, 65535, flag_values=FLAGS)
flags.DEFINE_bool("enable_batching", False, "Merge the requests that wait.", flag_values=FLAGS)
flags.DEFINE_string("batching_parameters_file", None, "With --enable_batching.", flag_values=FLAGS)
flags.DEFINE_string(
    "monitoring_config_file", None, "Turns on Prometheus metrics, on the REST port.", flag_values=FLAGS
)
flags.DEFINE_float(
    "model_config_file_poll_wait_seconds", 0, "How often to read it again; 0 for never.", 0, flag_values=FLAGS
)
flags.DEFINE_bool(
    "allow_version_labels_for_unavailable_models", True, "They always are allowed.", flag_values=FLAGS
)
flags.DEFINE_integer("max_message_mib", 32, "Larger requests are refused.", 1, 2047, flag_values=FLAGS)
flags.DEFINE_integer("max_waiting", 2048, "More waiting requests are refused.", 0, flag_values=FLAGS)
_NEEDS = {
    "batching_parameters_file": "enable_batching",
    "monitoring_config_file": "rest_api_port",
    "model_config_file_poll_wait_seconds": "model_config_file",
}


def main() -> None:
    if bool(FLAGS.model_base_path) == bool(FLAGS.model_config_file):
        raise UserError("give either --model_base_path or --model_config_file. See --help.")
    for flag, needed in _NEEDS.items():
        if FLAGS[flag].value and not FLAGS[needed].value:
            raise UserError(f"--{flag} has no effect without --{needed}.")
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    import_tensorflow_alone()
    from serving.embedded import model_config
    from serving.embedded.server import Server

    if FLAGS.model_config_file:
        models = model_config.read_models(Path(FLAGS.model_config_file))
    else:
        models = [model_config.model_entry(FLAGS.model_name, Path(FLAGS.model_base_path).absolute())]
    with Server(models, **_options()) as server:
        if server.rest_address:
            logging.getLogger("postedit").info("The REST API is at http://%s/v1/models", server.rest_address)
        logging.getLogger("postedit").info("Listening on %s", server.address)
        # A signal that lands on another thread is handled only when this one wakes.
        while not stop.wait(0.2):
            pass


def _options() -> dict[str, object]:
    from serving.embedded import model_config, parameters

    options = {name: FLAGS[name].value for name in ("host", "port", "max_message_mib", "max_waiting")}
    options |= {"rest_port": FLAGS.rest_api_port or None, "poll_seconds": FLAGS.file_system_poll_wait_seconds}
    if FLAGS.enable_batching:
        file = FLAGS.batching_parameters_file
        options["batching"] = parameters.read_batching(Path(file)) if file else parameters.Batching()
    if FLAGS.monitoring_config_file:
        options["metrics_path"] = parameters.read_metrics_path(Path(FLAGS.monitoring_config_file))
    if seconds := FLAGS.model_config_file_poll_wait_seconds:
        options |= {
            "reread": lambda: model_config.read_models(Path(FLAGS.model_config_file)),
            "reread_seconds": seconds,
        }
    return options


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
