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
    """Returns the modules that Python must import to run the graph. TF Serving has their ops linked in."""
    ops = graph.meta_info_def.stripped_op_list.op
    return ["tensorflow_text"] if any(op.name.startswith("Sentencepiece") for op in ops) else []


def register_ops(graph: meta_graph_pb2.MetaGraphDef) -> None:
    """Loads the tokenizer's ops without importing TF Text, which would bring all of Keras."""
    for module in op_libraries(graph):
        if not (package := importlib.util.find_spec(module)):
            raise ModuleNotFoundError(f"It needs {module}, which is not built for Windows. Work in WSL.")
        for library in Path(str(package.origin)).parent.glob("python/ops/_sentencepiece_tokenizer.*"):
            tf.load_op_library(str(library))
