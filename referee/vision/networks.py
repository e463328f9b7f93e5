"""Runs the shipped networks. `training/networks.py` defines them."""

import os
from functools import cache
from importlib.resources import files

import numpy as np

# ONNX Runtime reports to its maker unless told not to, and reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()  # For a program that imported it before us, and for Windows' own tracing.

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
