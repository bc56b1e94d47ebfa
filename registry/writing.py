"""Writing files so that neither a crash nor a full disk leaves half of one."""

import errno
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


def replace_files(contents: Mapping[Path, Iterable[str]], mode: int = 0o666) -> None:
    """No file is replaced until all the new ones are on the disk. Two writers of one file must take turns."""
    partials = {path: path.with_name(f".{path.name}.partial") for path in contents}
    try:
        for path, partial in partials.items():
            with open(partial, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines(contents[path])
            sync(partial)
        for path, partial in partials.items():
            partial.replace(path)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_out_of_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cause_of(error: OSError) -> str:
    """For the end of a message."""
    advice = " Make room on the disk and try again." if is_out_of_room(error) else ""
    return f"{error.strerror or error}.{advice}"
