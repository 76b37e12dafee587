"""Reads which ops a SavedModel uses."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path

import tensorflow as tf
from tensorflow.core.framework import node_def_pb2
from tensorflow.core.protobuf import meta_graph_pb2, saved_model_pb2


def meta_graph(path: Path) -> meta_graph_pb2.MetaGraphDef:
    return saved_model_pb2.SavedModel.FromString((path / "saved_model.pb").read_bytes()).meta_graphs[0]


def nodes(graph: meta_graph_pb2.MetaGraphDef) -> Iterator[node_def_pb2.NodeDef]:
    yield from graph.graph_def.node
    for function in graph.graph_def.library.function:
        yield from function.node_def


def op_libraries(graph: meta_graph_pb2.MetaGraphDef) -> list[str]:
    """Returns the files of ops that Python must load to run the graph. TF Serving has those ops linked in."""
    if not any(op.name.startswith("Sentencepiece") for op in graph.meta_info_def.stripped_op_list.op):
        return []
    # Importing TF Text would bring all of Keras.
    if not (package := importlib.util.find_spec("tensorflow_text")):
        raise ModuleNotFoundError("It needs tensorflow_text, which is not built for Windows. Work in WSL.")
    folder = Path(str(package.origin)).parent
    return [str(path) for path in folder.glob("python/ops/_sentencepiece_tokenizer.*")]


def register_ops(graph: meta_graph_pb2.MetaGraphDef) -> None:
    for library in op_libraries(graph):
        tf.load_op_library(library)
