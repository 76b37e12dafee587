"""Writes the models.config that serves every model of a zoo.

usage: python -m export.zoo ZOO [--output models.config] [--batching_output batching.config]

ZOO is a folder of base paths or RUN folders. Each becomes a model with its folder's name.
"""

from pathlib import Path, PurePosixPath

from absl import flags

from configs import command_line
from configs.errors import UserError
from corpora.files import replacing
from serving import locations

ARGUMENTS = ["ZOO"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("output", None, "The file to write; else standard output.", flag_values=FLAGS)
flags.DEFINE_string(
    "batching_output", None, "A file to write for --batching_parameters_file.", flag_values=FLAGS
)
flags.DEFINE_string(
    "mounted_at", None, "Where the server sees ZOO, such as /models in Docker.", flag_values=FLAGS
)
flags.DEFINE_integer(
    "versions", 1, "How many of each model's latest versions to serve.", 1, flag_values=FLAGS
)


def main(zoo: str) -> None:
    folders = [base for path in sorted(Path(zoo).glob("*")) for base in (path, path / "export")]
    bases = [folder.relative_to(zoo) for folder in folders if locations.versions(folder)]
    if not bases:
        raise UserError(f"{zoo}: no folder in it holds a version. Push one with --to {Path(zoo, 'NAME')}.")
    if FLAGS.mounted_at and not FLAGS.mounted_at.startswith("/"):
        raise UserError(f"--mounted_at {FLAGS.mounted_at}: must be an absolute path, as TF Serving requires.")
    from serving.embedded import model_config, parameters

    root = PurePosixPath(FLAGS.mounted_at or Path(zoo).resolve().as_posix())
    models = [model_config.model_entry(base.parts[0], str(root / base.as_posix())) for base in bases]
    for model in models:
        model.model_version_policy.latest.num_versions = FLAGS.versions
    if FLAGS.batching_output:
        with replacing(Path(FLAGS.batching_output)) as scratch:
            scratch.write_text(parameters.FOR_A_ZOO, encoding="utf-8")
    if FLAGS.output:
        with replacing(Path(FLAGS.output)) as scratch:
            scratch.write_text(model_config.to_text(models), encoding="utf-8")
    else:
        print(model_config.to_text(models), end="")


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
