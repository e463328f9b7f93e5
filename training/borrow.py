"""Starts a network's first layers from an exported one's, which has already learnt what cards and hands look like."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn


def borrow(network: nn.Module, exported: Path, example: Tensor, prefixes: tuple[str, ...]) -> None:
    """Copies the convolutions whose names have those prefixes.

    An export has each batch norm folded into its convolution, so the norms are set to pass `example` through unchanged.
    """
    graph = onnx.load(exported).graph
    arrays = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    folded = [
        (arrays[node.input[1]], arrays[node.input[2]])
        for node in graph.node
        if node.op_type == "Conv" and node.input[1].startswith("onnx::")
    ]
    layers = [module for name, module in network.named_modules() if name.startswith(prefixes)]
    convolutions = [layer for layer in layers if isinstance(layer, nn.Conv2d)]
    norms = [layer for layer in layers if isinstance(layer, nn.BatchNorm2d)]
    hooks = []
    for convolution, norm, (weight, bias) in zip(convolutions, norms, folded[: len(norms)], strict=True):
        # The optimiser's steps have a fixed size, which suits weights of about this length.
        scale = weight.flatten(1).norm(dim=1).clamp(min=1e-3) / 1.5
        convolution.weight.data = weight / scale.reshape(-1, 1, 1, 1)

        def fit(norm: nn.BatchNorm2d, inputs: tuple[Tensor], scale: Tensor = scale, bias: Tensor = bias) -> None:
            variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
            norm.weight.data, norm.bias.data = scale * (variance + norm.eps).sqrt(), scale * mean + bias

        hooks.append(norm.register_forward_pre_hook(fit))
    with torch.no_grad():
        network(example)
    for hook in hooks:
        hook.remove()
