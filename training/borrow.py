"""Starts a network, or its first layers, from an exported one."""

from functools import partial
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_WEIGHT_LENGTH = 1.5
"""The optimiser's steps have a fixed size, which suits weights of about this length."""


def _module_of(node: onnx.NodeProto) -> str:
    """The exporter names the module `at4.0.conv` as `/at4/at4.0/conv/Conv`."""
    parts = node.name.split("/")[1:]
    return ".".join(part for part, following in pairwise(parts) if not following.startswith(f"{part}."))


def _pass_through(scale: Tensor, bias: Tensor, norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.weight.data, norm.bias.data = scale * (variance + norm.eps).sqrt(), scale * mean + bias
    norm.running_mean, norm.running_var = mean, variance


def borrow(network: nn.Module, exported: Path, example: Tensor, prefix: str) -> None:
    """Copies the layers whose names have that prefix.

    An export has each batch norm folded into its convolution, so the norms are set to pass `example` through unchanged.
    """
    graph = onnx.load(exported).graph
    arrays = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    hooks = []
    for node in graph.node:
        if node.op_type == "Conv" and node.input[1].startswith("onnx::") and _module_of(node).startswith(prefix):
            convolution, norm, _ = network.get_submodule(_module_of(node).removesuffix(".0")).children()
            weight, bias = arrays[node.input[1]], arrays[node.input[2]]
            scale = weight.flatten(1).norm(dim=1).clamp(min=1e-3) / _WEIGHT_LENGTH
            convolution.load_state_dict({"weight": weight / scale.reshape(-1, 1, 1, 1)})
            hooks.append(norm.register_forward_pre_hook(partial(_pass_through, scale, bias)))
    network.load_state_dict({name: array for name, array in arrays.items() if name.startswith(prefix)}, strict=False)
    with torch.no_grad():
        network.eval()(example)
    network.train()
    for hook in hooks:
        hook.remove()
