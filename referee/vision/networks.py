"""Runs the shipped networks. `training/networks.py` defines them."""

import os
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from referee.native import missing_dlls_explained

with missing_dlls_explained():
    import onnxruntime

onnxruntime.disable_telemetry_events()  # For a program that imported it before `native.configure` could run.

NAMES = ("finder", "inspector", "describer", "comparer")
"""Those that read a picture."""
FOLDER_VARIABLE = "REFEREE_NETWORKS"
"""Names a folder to take the networks from, so that new ones can be measured before they are shipped."""


def weights(name: str) -> bytes:
    folder = os.environ.get(FOLDER_VARIABLE)
    return ((Path(folder) if folder else files("referee") / "data") / f"{name}.onnx").read_bytes()


@cache
def _share_memory() -> None:
    """An arena never shrinks, so one for each network would hold the sum of their peaks, about 40 MB more."""
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place)
    with suppress(RuntimeError):  # Older versions refuse if our caller has one already, which serves as well.
        onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


@cache
def session(name: str) -> onnxruntime.InferenceSession:
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(weights(name), options, providers=["CPUExecutionProvider"])


def run(name: str, batch: np.ndarray) -> list[np.ndarray]:
    return session(name).run(None, {"x": np.ascontiguousarray(batch, np.float32)})


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(x / 2)


def softmax(x: np.ndarray) -> np.ndarray:
    weights = np.exp(x - x.max())
    return weights / weights.sum()
