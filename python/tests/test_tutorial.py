"""Follows docs/training.md word for word, with a real server."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs/training.md"
ADMIN = "the-admin-token-of-the-python-tests"


def post(address, body):
    request = urllib.request.Request(
        address, json.dumps(body).encode(), {"Authorization": f"Bearer {ADMIN}"}
    )
    return json.load(urllib.request.urlopen(request))


@pytest.fixture
def server():
    with tempfile.TemporaryDirectory() as folder:
        # Under root, the database runs as another user, who must be able to reach its folder.
        os.chmod(folder, 0o755)
        command = [
            os.environ["STALLMANITE_BIN"],
            "serve",
            "--no-demo",
            "--listen=127.0.0.1:0",
            f"--data-dir={folder}/data",
        ]
        variables = {
            **os.environ,
            "STALLMANITE_ADMIN_TOKEN": ADMIN,
            "STALLMANITE_LAZY_RUNTIMES": "1",
        }
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
            try:
                addresses = (re.search(r"http://[\d.:]+", line) for line in process.stdout)
                yield next(filter(None, addresses))[0]
            finally:
                process.terminate()


def test_the_tutorial_trains_debugs_and_submits_a_bot_that_beats_random(server):
    contest = {"slug": "cup", "name": "Cup", "game": "connect-four", "ladder": False}
    post(f"{server}/api/v1/contests", contest)
    token = post(f"{server}/api/v1/users", {"login": "pupil", "password": "correct horse"})["token"]
    text = PAGE.read_text(encoding="utf-8")
    script = f'python() {{ "{sys.executable}" "$@"; }}\n'
    script += 'stallmanite() { python -m stallmanite "$@"; }\n'
    for name, language, code in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", text, re.S):
        script += code if language == "sh" else f"cat >{name} <<'END'\n{code}END\n"
    variables = {**os.environ, "SERVER": f"{server}/contests/cup", "STALLMANITE_TOKEN": token}
    ran = subprocess.run(
        ["sh", "-ec", script],
        input="n\np scores\nc\n",
        env=variables,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert int(re.search(r"wins about (\d+)%", ran.stdout)[1]) > 70
    assert "(Pdb) array([" in ran.stdout
    assert "A (learner) is stronger" in ran.stdout
    bot = json.load(urllib.request.urlopen(f"{server}/api/v1/contests/cup/bots/learner"))
    assert bot["versions"][0]["trial"]["lost_turns"] == 0
