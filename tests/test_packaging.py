"""The wheel, as a user would install it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import environment_of

ROOT = Path(__file__).parents[1]
FOLDERS = ["app", "cli", "cypher", "engine", "graph", "registry", "web"]
UV = Path(sys.executable).with_name("uv")

pytestmark = pytest.mark.skipif(
    not (UV.exists() and (ROOT / ".git").exists()), reason="needs `make install` in a clone"
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_holds_the_tracked_files_and_runs_the_main_job_elsewhere(workspace, tmp_path):
    tracked = run("git", "ls-files", *FOLDERS, "pyproject.toml", "README.md", "LICENSE", cwd=ROOT).splitlines()
    for name in tracked:
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, tmp_path / "source")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    assert packed == {f"apiloom/{name}" for name in tracked if "/" in name}

    # Without `site`, the editable install's path file is not read, so only the wheel can supply apiloom.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = environment_of(workspace) | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *libraries])}
    environment["NUMBA_DISABLE_JIT"] = "1"  # Compiling every kernel again would take a minute.
    (tmp_path / "r.jsonl").write_text(
        '{"name": "Atlas", "description": "Maps"}\n{"name": "Trip", "services": ["atlas"]}'
    )
    for arguments in (["import", "r.jsonl"], ["train"], ["recommend", "maps"]):
        output = run(sys.executable, "-S", "-m", "apiloom.cli.main", *arguments, env=environment, cwd=tmp_path)
    assert "Atlas" in output
