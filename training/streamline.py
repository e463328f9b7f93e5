"""Rewrites an exported network's first convolution into equal ones that ONNX Runtime has quick kernels for.

It is slow on a convolution with few channels that do not fill its blocks of eight, and these see the largest pictures.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

_BLOCK = 8


class _Graph:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def constant(self, value: np.ndarray) -> str:
        name = f"streamlined.{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    def after(self, node: onnx.NodeProto) -> onnx.NodeProto:
        return next(other for other in self.graph.node if node.output[0] in other.input)

    def replace(self, old: list[onnx.NodeProto], new: list[onnx.NodeProto]) -> None:
        nodes = list(self.graph.node)
        place = nodes.index(old[-1])
        nodes = [node for node in nodes[:place] if node not in old] + new + nodes[place + 1 :]
        needed = {output.name for output in self.graph.output}
        for node in reversed(nodes):
            needed |= set(node.input) if needed & set(node.output) else set()
        tensors = [tensor for tensor in self.graph.initializer if tensor.name in needed]
        del self.graph.node[:], self.graph.initializer[:]
        self.graph.node.extend(node for node in nodes if needed & set(node.output))
        self.graph.initializer.extend(tensors)


def _stem(graph: _Graph, mix: onnx.NodeProto) -> None:
    """Each plane of `_Stem` mixes the channels, and is then filtered alone. Scaled, they share one limit."""
    weight, offset = (graph.arrays[name] for name in mix.input[1:])
    floor = graph.after(mix)
    ceiling, constant = graph.after(floor), graph.constant
    limit = graph.arrays[ceiling.input[1]].reshape(-1, 1, 1, 1)
    channels = weight[:, :, 1:2, 1:2]
    filters = (weight * channels).sum(axis=1, keepdims=True) / (channels**2).sum(axis=1, keepdims=True)
    assert np.allclose(filters * channels, weight, atol=1e-6)
    filtering = ["mixed", constant(filters / limit), constant(offset / limit.ravel())]
    new = [
        helper.make_node("Conv", [mix.input[0], constant(channels)], ["mixed"]),
        helper.make_node("Conv", filtering, ["filtered"], group=len(weight), pads=[1] * 4),
        helper.make_node("Clip", ["filtered", *(constant(np.array(end, np.float32)) for end in (-1, 1))], ["clipped"]),
        helper.make_node("Conv", ["clipped", constant(limit)], ceiling.output, group=len(weight)),
    ]
    graph.replace([mix, floor, ceiling], new)


def _halves(graph: _Graph, convolution: onnx.NodeProto) -> None:
    weight = graph.arrays[convolution.input[1]]
    settings = {attribute.name: helper.get_attribute_value(attribute) for attribute in convolution.attribute}
    first, second = np.array_split(weight, 2, axis=1)
    sizes = graph.constant(np.array([first.shape[1], second.shape[1]], np.int64))
    new = [
        helper.make_node("Split", [convolution.input[0], sizes], ["first", "second"], axis=1),
        helper.make_node("Conv", ["first", graph.constant(first), convolution.input[2]], ["from first"], **settings),
        helper.make_node("Conv", ["second", graph.constant(second)], ["from second"], **settings),
        helper.make_node("Add", ["from first", "from second"], convolution.output),
    ]
    graph.replace([convolution], new)


def streamline(path: Path) -> None:
    model = onnx.load(path)
    graph = _Graph(model.graph)
    first = next(node for node in model.graph.node if node.op_type == "Conv")
    if first.input[1].endswith(".mix"):
        _stem(graph, first)
    elif _BLOCK < graph.arrays[first.input[1]].shape[1] < 2 * _BLOCK - 1:
        _halves(graph, first)
    onnx.checker.check_model(model)
    onnx.save(model, path)
