"""Time the selection of paraphrase pairs by BM25, and compare its scores with rank_bm25's.

    python benchmarks/paraphrases.py DATA_FOLDER [--pairs N] [--questions N]

The folder holds paraphrases/ and mspars/. No public file has a million pairs, so they are made by
recombination: the first half of a real pair's questions with the second half of another's.
"""

import random
import resource
import time
from pathlib import Path

import numpy as np
from rank_bm25 import BM25Okapi
from timing import plain_command_line

from hybridsp.data import read_examples, read_paraphrases
from hybridsp.training.paraphrases import Index, Pair, select, words

SAMPLE_PAIRS = 50_000
SAMPLE_QUESTIONS = 25
DEPTH = 20


def main() -> None:
    parser = plain_command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--questions", type=int, default=5_000)
    parser.add_argument("--count", type=int, default=50_000, help="how many pairs to select")
    options = parser.parse_args()
    examples = read_examples(options.folder / "mspars" / "train.txt")
    questions = [example.question for example in examples[: options.questions]]
    files = sorted((options.folder / "paraphrases").glob("*.tsv"))
    pairs = recombined([pair for file in files for pair in read_paraphrases(file)], options.pairs)

    started, used = time.perf_counter(), time.process_time()
    chosen = select(questions, pairs, options.count)
    print(
        f"Selected {len(chosen):,} of {len(pairs):,} pairs for {len(questions):,} questions in "
        f"{time.perf_counter() - started:.1f} s ({time.process_time() - used:.1f} s of CPU); "
        f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB"
    )
    compare(questions[:SAMPLE_QUESTIONS], pairs[:SAMPLE_PAIRS])


def recombined(real: list[Pair], size: int) -> list[Pair]:
    generator = random.Random(0)
    halves = [[halved(question) for question in pair] for pair in real]
    pairs: dict[Pair, None] = {}
    while len(pairs) < size:
        start, end = generator.sample(halves, 2)
        pairs[f"{start[0][0]} {end[0][1]}", f"{start[1][0]} {end[1][1]}"] = None
    return list(pairs)


def halved(question: str) -> tuple[str, str]:
    tokens = question.split()
    return " ".join(tokens[: len(tokens) // 2]), " ".join(tokens[len(tokens) // 2 :])


def compare(questions: list[str], pairs: list[Pair]) -> None:
    documents = [words(" ".join(pair)) for pair in pairs]
    index, peer = Index(documents), BM25Okapi(documents)
    queries = list(map(words, questions))
    started = time.process_time()
    expected = [peer.get_scores(query) for query in queries]
    between = time.process_time()
    found = [index.best(query, DEPTH) for query in queries]
    ended = time.process_time()
    difference = max(
        np.abs(index.scores(query, np.arange(len(pairs))) - scores).max()
        for query, scores in zip(queries, expected, strict=True)
    )
    agreeing = sum(
        np.array_equal(best, np.argsort(-scores, kind="stable")[: min(DEPTH, (scores > 0).sum())])
        for best, scores in zip(found, expected, strict=True)
    )
    print(
        f"Beside rank_bm25 on {len(pairs):,} pairs: scores differ by at most {difference:.1e}; "
        f"the best {DEPTH} are the same for {agreeing} of {len(queries)} questions; a question "
        f"takes {1000 * (ended - between) / len(queries):.2f} ms against "
        f"{1000 * (between - started) / len(queries):.0f} ms"
    )


if __name__ == "__main__":
    main()
