"""Java and Neo4j's jars, downloaded once into a cache that all homes share."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from ..registry.errors import Unavailable
from ..registry.progress import Progress
from ..registry.writing import is_out_of_room

JAVA_VERSIONS = (17, 21)  # Neo4j 5.26 supports no other.
JAR_LIST = Path(__file__).with_name("jars.txt")
DOWNLOADS_AT_ONCE = 8


def java(cache: Path, progress: Progress) -> Path:
    """The machine's own Java if Neo4j supports it, or else one from conda-forge."""
    home = os.environ.get("JAVA_HOME")
    for candidate in filter(None, (home and shutil.which(Path(home, "bin", "java")), shutil.which("java"))):
        if java_version(Path(candidate)) in JAVA_VERSIONS:
            return Path(candidate)
    return downloaded_java(cache, progress)


def java_version(executable: Path) -> int | None:
    output = subprocess.run([executable, "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "(\d+)', output)
    return int(found[1]) if found else None


def downloaded_java(cache: Path, progress: Progress) -> Path:
    prefix = cache / "java-21"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "java.lock"):
        if not (prefix / "complete").exists():
            progress("Downloading Java 21 (240 MB, once)")
            shutil.rmtree(prefix, ignore_errors=True)
            _install_java(prefix, cache / "conda")
            (prefix / "complete").touch()
    return prefix / "lib" / "jvm" / "bin" / "java"


def _install_java(prefix: Path, packages: Path) -> None:
    import asyncio

    import rattler

    async def install() -> None:
        gateway = rattler.Gateway(cache_dir=packages / "index")
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["openjdk 21.*"], gateway=gateway, virtual_packages=machine)
        await rattler.install(records, prefix, cache_dir=packages, show_progress=False)

    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class.
        raise Unavailable(f"Java could not be downloaded ({error}). Install Java 17 or 21, or try again.") from error


def jars(cache: Path, mirror: str | None, progress: Progress) -> Path:
    """The folder of Neo4j's jars, each checked against its pinned hash when it arrives."""
    listing = JAR_LIST.read_text()
    folder = cache / f"neo4j-{hashlib.sha256(listing.encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "neo4j.lock"):
        hashes = dict(line.split() for line in listing.splitlines())
        missing = {path: sha256 for path, sha256 in hashes.items() if not (folder / Path(path).name).exists()}
        if missing:
            progress("Downloading Neo4j Community (150 MB, once)")
            for partial in folder.glob("tmp*"):  # Of a download that was killed.
                partial.unlink()
            _download(missing, folder, mirror)
    return folder


def _download(hashes: dict[str, str], folder: Path, mirror: str | None) -> None:
    import jgo
    import pooch

    base = (mirror or jgo.MAVEN_CENTRAL_URL).rstrip("/")
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
            list(pool.map(lambda path: pooch.retrieve(f"{base}/{path}", hashes[path], Path(path).name, folder), hashes))
    except (OSError, ValueError) as error:
        advice = "Try again, set APILOOM_MAVEN_URL to a mirror, or set APILOOM_NEO4J_URI to a server of your own."
        if is_out_of_room(error):
            advice = f"Make room on the disk of {folder.parent}, or set APILOOM_CACHE to a folder on another."
        raise Unavailable(f"Neo4j could not be downloaded: {error}\n{advice}") from error
