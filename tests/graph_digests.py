"""Digests of what a SavedModel computes, which no name of a node, function or variable changes."""

import hashlib
import re
import sys

import onnx
import tensorflow as tf

from serving import locations
from serving.runners import graphs

# As the messages of TensorFlow's own assertions do.
_NAMES_A_TENSOR = re.compile(rb"[xy] \(\S+:\d+\) = ")


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class _Walk:
    """A node's digest is made of its op, its attributes and the digests of its inputs."""

    def __init__(self, graph_def, ignored):
        self._functions = {function.signature.name: function for function in graph_def.library.function}
        self._ignored = ignored
        self._known = {}

    def outputs(self, nodes, arguments, wanted):
        by_name, found = {node.name: node for node in nodes}, dict(arguments)

        def tensor(name):
            node, _, output = name.removeprefix("^").partition(":")
            if node not in found:
                inputs = by_name[node].input
                data = [tensor(other) for other in inputs if not other.startswith("^")]
                control = sorted(tensor(other) for other in inputs if other.startswith("^"))
                found[node] = digest(by_name[node].op, self._attributes(by_name[node]), data, control)
            return found[node], output

        return [tensor(name) for name in wanted]

    def _attributes(self, node):
        names = [name for name in node.attr if not name.startswith("_")]
        # These hold names, and the devices of the machine.
        names = sorted(set(names) - {"shared_name", "debug_name", "config_proto"})
        return [(name, self._value(node.attr[name])) for name in names]

    def _value(self, value):
        functions = [value.func] if value.HasField("func") else value.list.func
        if functions:
            return [self._function(function.name) for function in functions]
        if any(text == self._ignored or _NAMES_A_TENSOR.fullmatch(text) for text in value.tensor.string_val):
            return None
        return value.SerializeToString(deterministic=True)

    def _function(self, name):
        if name not in self._known:
            function = self._functions[name]
            arguments = {argument.name: place for place, argument in enumerate(function.signature.input_arg)}
            results = [function.ret[result.name] for result in function.signature.output_arg]
            self._known[name] = digest(
                self.outputs(function.node_def, arguments, results),
                sorted(self.outputs(function.node_def, arguments, function.control_ret.values())),
            )
        return self._known[name]


def of_graph(export, ignored=None):
    """`ignored` is the text of a constant that is not to count."""
    graph = graphs.meta_graph(export)
    walk, found = _Walk(graph.graph_def, ignored), []
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    try:
        for name, signature in sorted(graph.signature_def.items()):
            inputs = {info.name.partition(":")[0]: key for key, info in signature.inputs.items()}
            keys = sorted(key for key, info in signature.outputs.items() if info.dtype)
            results = [signature.outputs[key].name for key in keys]
            found.append((name, keys, walk.outputs(graph.graph_def.node, inputs, results)))
    finally:
        sys.setrecursionlimit(limit)
    return digest(found)


def of_weights(export):
    stored = tf.train.load_checkpoint(str(export / "variables/variables"))
    keys = [key for key, dtype in stored.get_variable_to_dtype_map().items() if dtype != tf.string]
    return digest(sorted(digest(stored.get_tensor(key).tobytes()) for key in keys))


def of_8_bit_encoder(export):
    graph = onnx.load(export / locations.INT8_ENCODER).graph
    constants = [node.attribute[0].t for node in graph.node if node.op_type == "Constant"]
    values = {onnx.numpy_helper.to_array(tensor).tobytes() for tensor in [*constants, *graph.initializer]}
    return digest(sorted(node.op_type for node in graph.node), sorted(values))
