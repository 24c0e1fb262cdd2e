"""Follows docs/tutorial.md word for word in the current folder, with the `hybridsp` on the PATH.

Each `sh` block must succeed, and print every line of the `text` block after it. An argument is the
heading to stop at. This needs only the standard library, so that it can try a fresh install.
"""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


def lines(output):
    masked = re.sub(r"confidence [\d.]+", "confidence", output)
    return {" ".join(line.split()) for line in masked.splitlines()}


def visit(command):
    """The server runs until it is stopped, so open its page meanwhile."""
    shell = ["sh", "-c", f"exec {command}"]
    with subprocess.Popen(shell, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = server.stderr.readline()
            assert said.startswith("Serving on "), said
            for path in ("/", "/static/page.js", "/page/overview", "/docs"):
                with build_opener(ProxyHandler({})).open(said.split()[-1] + path) as response:
                    assert response.read(), path
        finally:
            server.terminate()


def follow(last_heading=None):
    text = TUTORIAL.read_text(encoding="utf-8")
    steps = STEP.findall(text[: text.index(f"## {last_heading}")] if last_heading else text)
    for commands, shown in steps:
        if commands.startswith("hybridsp serve"):
            visit(commands)
            continue
        printed = subprocess.check_output(["sh", "-ec", commands], encoding="utf-8")
        missing = lines(shown) - lines(printed)
        assert not missing, f"{commands}\nprinted\n{printed}\nwithout {missing}"
    print(f"Followed {len(steps)} steps")


if __name__ == "__main__":
    follow(*sys.argv[1:])
