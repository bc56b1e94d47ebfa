"""Training as a background task. Its state is a file in the home, so every worker sees the same."""

import fcntl
import json
import os
import re
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import Timeout

from ..registry.errors import ApiloomError, Conflict, NotFound, Unavailable
from ..registry.writing import cause_of, replace_files
from .background import end_with
from .settings import Settings
from .workspace import Workspace

KEPT_TASKS = 50
_INTERRUPTED = ApiloomError(
    "The training was interrupted: it or the server stopped, or the disk is full. Start it again."
)


def start_training(workspace: Workspace, server_pid: int) -> dict[str, Any]:
    workspace.settings.options()  # What is sure to fail is refused now, not in the task.
    workspace.graph.claim()
    try:
        return _start(workspace, server_pid)
    except OSError as error:
        raise Unavailable(f"The training could not be started: {cause_of(error)}") from error


def _start(workspace: Workspace, server_pid: int) -> dict[str, Any]:
    folder = _folder(workspace)
    with workspace.lock("tasks"):
        _refuse_if_training(workspace)
        folder.mkdir(exist_ok=True)
        task: dict[str, Any] = {
            "id": f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(2)}",  # They sort by age.
            "kind": "train",
            "status": "running",
            "progress": "Starting",
            "steps": [],
            "started_at": _now(),
            "finished_at": None,
            "result": None,
            "error": None,
        }
        # The process inherits this lock and holds it until it ends, however it ends.
        with (folder / f"{task['id']}.lock").open("w") as alive:
            fcntl.flock(alive, fcntl.LOCK_EX)
            _save(folder, task)
            _spawn(workspace.settings, server_pid, task["id"], alive.fileno())
        for id in _ids(workspace)[KEPT_TASKS:]:
            for file in folder.glob(f"{id}.*"):
                file.unlink()
    return task


def get_task(workspace: Workspace, id: str) -> dict[str, Any]:
    file = _folder(workspace) / f"{id}.json"
    if not (re.fullmatch("[0-9a-f]{15}", id) and file.exists()):
        raise NotFound(f"There is no task {id[:100]!r}. The last {KEPT_TASKS} are kept.")
    alive = _is_locked(file.with_suffix(".lock"))  # First: a task that ends in between has saved its result.
    task = json.loads(file.read_text())
    if task["status"] == "running" and not alive:
        return task | {"status": "failed"} | _INTERRUPTED.body()
    return task


def list_tasks(workspace: Workspace, limit: int = KEPT_TASKS) -> dict[str, Any]:
    """The newest first."""
    return {"results": [get_task(workspace, id) for id in _ids(workspace)[:limit]]}


def _refuse_if_training(workspace: Workspace) -> None:
    for task in list_tasks(workspace, limit=1)["results"]:
        if task["status"] == "running":
            raise Conflict(f"The task {task['id']} is training already. Wait for it to end.")
    try:
        with workspace.lock("train", timeout=0):
            pass
    except Timeout:
        raise Conflict("`apiloom train` is running in this home. Wait for it to end.") from None


def _spawn(settings: Settings, server_pid: int, id: str, lock: int) -> None:
    """In a process group of its own: Ctrl-C is for the server. -P keeps the current folder out of the import path."""
    command = [sys.executable, "-P", "-m", __name__, str(server_pid), id]
    environment = settings.environment()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, pass_fds=[lock], process_group=0)
    threading.Thread(target=process.wait, daemon=True).start()


def _folder(workspace: Workspace) -> Path:
    return workspace.settings.home / "tasks"


def _ids(workspace: Workspace) -> list[str]:
    return sorted((file.stem for file in _folder(workspace).glob("*.json")), reverse=True)


def _is_locked(file: Path) -> bool:
    with file.open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        return False


def _save(folder: Path, task: dict[str, Any]) -> None:
    replace_files({folder / f"{task['id']}.json": [json.dumps(task)]})


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _run(id: str) -> None:
    os.nice(10)  # Answering comes first.
    started, saving = time.monotonic(), threading.Lock()

    def progress(step: str) -> None:
        with saving:
            task["progress"] = step
            task["steps"].append({"step": step, "at_seconds": round(time.monotonic() - started, 1)})
            _save(_folder(workspace), task)

    workspace = Workspace(Settings.from_environment(), progress)
    task = get_task(workspace, id)
    try:
        from .training import train

        task |= {"result": train(workspace), "status": "succeeded", "progress": "Done"}
    except ApiloomError as error:
        task |= {"status": "failed"} | error.body()
    except OSError as error:
        task |= {"status": "failed"} | Unavailable(f"The training failed: {cause_of(error)}").body()
    except Exception:
        task |= {"status": "failed"} | ApiloomError("The training failed. The server's log has the cause.").body()
        raise
    finally:
        with suppress(OSError):  # The task then reads as interrupted.
            _save(_folder(workspace), task | {"finished_at": _now()})
        workspace.close()


if __name__ == "__main__":
    end_with(int(sys.argv[1]))
    _run(sys.argv[2])
