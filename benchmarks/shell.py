"""`hybridsp shell` on a terminal: the waits for its first prompt, and after each question.

python benchmarks/shell.py [--model DIR --data FILE]
"""

import os
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from random import Random

import pexpect
from processes import compile_package
from running import HYBRIDSP
from timing import plain_command_line, print_header, print_row

from hybridsp.data import read_examples
from hybridsp.resources import BUNDLED_FACTS

QUESTIONS = 100
PROMPT = "\x1b[?2004h"  # each prompt begins by turning on bracketed paste


def waits(options: list[str], questions: list[str], home: str) -> list[float]:
    """The seconds until each prompt. Every question but the first may be a follow-up."""
    # No one here would answer the prompt's question about the cursor's position.
    variables = {"XDG_CONFIG_HOME": home, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    program, *arguments = [*HYBRIDSP, "shell", *options]
    moments = [time.perf_counter()]
    with pexpect.spawn(
        program, arguments, env=os.environ | variables, encoding="utf-8", timeout=120
    ) as terminal:
        terminal.delaybeforesend = None
        terminal.expect_exact(PROMPT)
        moments.append(time.perf_counter())
        for question in questions:
            terminal.send(f"{question}\r")
            terminal.expect_exact("status  ")
            terminal.expect_exact(PROMPT)
            moments.append(time.perf_counter())
    return [end - start for start, end in pairwise(moments)]


def main() -> None:
    parser = plain_command_line(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--data", type=Path, default=BUNDLED_FACTS.with_name("examples.jsonl"))
    arguments = parser.parse_args()
    questions = [example.question for example in read_examples(arguments.data)]
    Random(0).shuffle(questions)
    compile_package()
    with tempfile.TemporaryDirectory() as home:
        options = ["--model", arguments.model] if arguments.model else []
        start, first, *later = waits(options, questions[:QUESTIONS], home)
    percentiles = statistics.quantiles(later, n=100)
    print_header("Start-up", "First question", "Later ones, median", "95th percentile")
    milliseconds = (f"{s * 1e3:.0f} ms" for s in (first, percentiles[49], percentiles[94]))
    print_row(f"{start:.2f} s", *milliseconds)


if __name__ == "__main__":
    main()
