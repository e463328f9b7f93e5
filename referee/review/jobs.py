"""Runs the slow work of a review in separate processes at a low priority, so that a live table comes first."""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from referee.causes import cause_of
from referee.library.folders import Held
from referee.messages import _

_AT_ONCE = 2
"""So that a download need not wait for a long video."""
_DOWNLOAD_KEPT_S = 3600.0
_NICER_BY = 10
"""A tenth of a core that the table wants too. Much less, and any busy program would stop a review."""


@dataclass(eq=False)
class Job:
    """`order` is what `referee.review.worker` is to do. `result` is a game's id, or a file in `scratch`."""

    order: dict[str, Any]
    scratch: Held
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    share: float = 0.0
    result: str = ""
    message: str = ""
    told: bool = False
    """A page has heard how it ended."""
    ended_at: float | None = None
    process: "subprocess.Popen[str] | None" = None


class Jobs:
    """Takes over each job's scratch folder, and removes it however the job ends."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._runners = ThreadPoolExecutor(_AT_ONCE, "review")

    def start(self, order: dict[str, Any], scratch: Held) -> Job:
        job = Job(order, scratch)
        with self._lock:
            self._jobs[job.id] = job
        self._runners.submit(self._run, job)
        return job

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def untold(self, task: str, game_id: str | None = None) -> str | None:
        """The id of a job that a page should take up: it is still running, or ended while no page was open."""
        with self._lock:
            jobs = [job for job in self._jobs.values() if not job.told and job.state != "cancelled"]
        return next(
            (job.id for job in jobs if job.order["task"] == task and game_id in (None, job.order.get("game"))), None
        )

    def forget(self, game_ids: Collection[str]) -> None:
        """Stops the work on those games, and removes what it has made."""
        for job in [job for job in list(self._jobs.values()) if job.order.get("game") in game_ids]:
            self.cancel(job)
            self._jobs.pop(job.id, job).scratch.discard()

    def drop_old(self) -> None:
        with self._lock:
            for old in list(self._jobs.values()):
                awaited = old.order["task"] == "referee" and not old.told  # It holds no file, only its outcome.
                if old.ended_at and not awaited and time.monotonic() - old.ended_at > _DOWNLOAD_KEPT_S:
                    self._jobs.pop(old.id).scratch.discard()

    def cancel(self, job: Job) -> None:
        """Returns once nothing of it is left, unless it had already ended."""
        with self._lock:
            if job.ended_at:
                return
            job.state, process = "cancelled", job.process
        if process:
            process.kill()
            process.wait()
        job.scratch.discard()

    def close(self) -> None:
        for job in list(self._jobs.values()):
            self.cancel(job)
            job.scratch.discard()
        self._runners.shutdown()

    def _run(self, job: Job) -> None:
        said: dict[str, Any] = {}
        try:
            with self._lock:
                if job.state == "waiting":
                    job.state, job.process = "running", _launch()
            if job.process:
                said = _follow(job, job.process)
        except (OSError, ValueError) as error:
            said = {"error": _("The work could not be done: {cause}.", cause=cause_of(error))}
        if "file" not in said:
            job.scratch.discard()
        with self._lock:
            job.ended_at, job.result = time.monotonic(), said.get("game") or said.get("file") or ""
            if job.state != "cancelled":
                lost = _("The work stopped unexpectedly. The referee's terminal may say why.")
                job.message = "" if job.result else said.get("error", lost)
                job.state = "done" if job.result else "failed"


def _launch() -> "subprocess.Popen[str]":
    """The worker has a process group of its own, so that Ctrl-C reaches only the referee, which then stops it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "referee.review.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        creationflags=flags,
        process_group=None if sys.platform == "win32" else 0,
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICER_BY)
    return process


def _follow(job: Job, process: "subprocess.Popen[str]") -> dict[str, Any]:
    """Gives the worker's last word."""
    assert process.stdin and process.stdout
    said: dict[str, Any] = {}
    with process:
        print(json.dumps({**job.order, "scratch": str(job.scratch.folder)}), file=process.stdin, flush=True)
        for line in process.stdout:
            said = json.loads(line)
            job.share = said.get("share", job.share)
    return said
