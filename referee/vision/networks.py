"""Runs the shipped networks. `training/networks.py` defines them."""

from functools import cache
from importlib.resources import files

import numpy as np

from referee.native import missing_dlls_explained

with missing_dlls_explained():
    import onnxruntime

onnxruntime.disable_telemetry_events()  # For a program that imported it before `native.configure` could run.

NAMES = ("finder", "inspector", "describer", "arms", "comparer", "spotter")


@cache
def session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    weights = (files("referee") / "data" / f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def run(name: str, batch: np.ndarray) -> list[np.ndarray]:
    return session(name).run(None, {"x": np.ascontiguousarray(batch, np.float32)})


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(x / 2)


def softmax(x: np.ndarray) -> np.ndarray:
    weights = np.exp(x - x.max())
    return weights / weights.sum()
