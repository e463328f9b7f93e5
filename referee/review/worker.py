"""The process behind a job. It reads one order, and writes JSON lines: its progress, then a result or an error."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.languages import speaking, translated
from referee.messages import _
from referee.native import use_one_thread


def main() -> None:
    use_one_thread()
    order = json.loads(sys.stdin.readline())
    scratch = Path(order["scratch"])
    with speaking(order["language"]):
        try:
            _say(_carry_out(order, scratch, _progress()))
        except RefereeError as error:
            _say({"error": translated(str(error)).replace(str(scratch / "video"), order["title"])})
        except BrokenPipeError:  # The referee was killed, and cannot clear up.
            shutil.rmtree(scratch, ignore_errors=True)
            os._exit(1)
        except OSError as error:
            _say({"error": translated(_("The work could not be done: {cause}.", cause=cause_of(error)))})


def _carry_out(order: dict[str, Any], scratch: Path, progress: Callable[[float], None]) -> dict[str, str]:
    from referee.review import tasks  # The thread pools must be sized before NumPy and OpenCV are imported.

    match order["task"]:
        case "referee":
            return {"game": tasks.referee_upload(scratch, order["title"], order.get("game"), progress)}
        case "piles":
            return {"file": tasks.read_piles(scratch, order["game"], progress)}
        case "preview":
            return {"game": tasks.make_preview(scratch, order["game"], progress)}
    return {"file": tasks.export(scratch, order["game"], order["task"], order["at_s"], order["note"], progress)}


def _progress() -> Callable[[float], None]:
    said = 0.0

    def reached(share: float) -> None:
        nonlocal said
        if share >= said + 0.01:
            said = share
            _say({"share": min(share, 1.0)})

    return reached


def _say(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main()
