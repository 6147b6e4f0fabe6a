import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder whose name is awkward, and is signed in nowhere."""
    path = tmp_path / "Zoë's bots"
    path.mkdir()
    monkeypatch.chdir(path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return path


@pytest.fixture
def program():
    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "stallmanite", *words]
        ran = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert ran.returncode == status, ran.stderr
        return ran

    return run
