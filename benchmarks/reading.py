"""State what share of the forms of MSParS and ComplexWebQuestions reads, and why the rest does not.

    python benchmarks/reading.py DATA_FOLDER

The folder holds mspars/ and cwq/. A form comes back when it is written, and then reads as the
same term. The queries of ComplexWebQuestions are written as lambda for that.
"""

import re
from collections import Counter
from pathlib import Path

from timing import plain_command_line

from hybridsp.data import read_examples
from hybridsp.errors import FormError
from hybridsp.notation import read, write

FILES = [
    *((f"mspars/{part}.txt", "mspars", "mspars") for part in ("train", "test", "multi_turn")),
    *((f"cwq/{part}.jsonl", "sparql", "lambda") for part in ("train", "test")),
]


def main() -> None:
    parser = plain_command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().folder
    for name, source, target in FILES:
        print(name, end=": ")
        report(folder / name, source, target)


def report(path: Path, source: str, target: str) -> None:
    examples = read_examples(path)
    passed, reasons = Counter[str](), Counter[str]()
    for example in examples:
        given = example.form or ""
        try:
            form = read(given, source)
            passed["read"] += 1
            written = write(form, target)
            passed["come back"] += read(written, target) == form
        except FormError as error:
            reason = re.sub(r"line \d+, column \d+: ", "", str(error).splitlines()[0])
            reasons[f"refused: {reason}"] += 1
            continue
        if source == target:
            passed["token for token"] += written.split() == given.split()
            if written.split() != given.split():
                reasons[f"spelled otherwise: {difference(given, written)}"] += 1
    shares = (f"{n:,} {what} ({n / len(examples):.1%})" for what, n in passed.items())
    print(f"{len(examples):,} forms; {', '.join(shares)}")
    for reason, count in reasons.most_common():
        print(f"  {count:4} {reason}")


def difference(given: str, written: str) -> str:
    def words(text: str) -> list[str]:
        return [token for token in text.split() if token not in ("(", ")")]

    if words(given) == words(written):
        return "optional parentheses"
    if sorted(words(given)) == sorted(words(written)):
        return "the order of conjuncts or choices"
    if sorted(words(given.replace(" r-", " "))) == sorted(words(written.replace(" r-", " "))):
        return "which way round a predicate is written"
    return "a value's spelling, or a repeated part"


if __name__ == "__main__":
    main()
