import random

import numpy as np
import pytest
from rank_bm25 import BM25Okapi

from hybridsp.training.paraphrases import Index, select, words

VOCABULARY = [f"w{number}" for number in range(40)]


def sentence(generator, least=1):
    """A few words are in most sentences, so that their IDF is negative and gets the floor."""
    weights = [1 / rank**1.3 for rank in range(1, len(VOCABULARY) + 1)]
    return generator.choices(VOCABULARY, weights, k=generator.randint(least, 9))


def slow_select(questions, pairs, count):
    peer = BM25Okapi([words(" ".join(pair)) for pair in pairs])
    scores = [peer.get_scores(words(question)) for question in questions]
    left, chosen = list(range(len(pairs))), []
    for _ in pairs:
        for row in scores:
            if left and row[best := max(left, key=row.__getitem__)] > 0:
                chosen.append(best)
                left.remove(best)
    return [pairs[position] for position in chosen + left][:count]


@pytest.mark.parametrize("size", [1, 2, 3, 10, 400])
def test_scores_and_the_best_are_those_of_rank_bm25(size):
    generator = random.Random(size)
    documents = [sentence(generator, least=int(not number)) for number in range(size)]
    index, peer = Index(documents), BM25Okapi(documents)
    for _ in range(40):
        query = [*sentence(generator), "unseen"]
        expected = peer.get_scores(query)
        assert index.scores(query, np.arange(size)) == pytest.approx(expected, abs=1e-12)
        best = np.sort(expected[expected > 1e-8])[::-1][:5]
        assert expected[index.best(query, 5)] == pytest.approx(best, abs=1e-12)


@pytest.mark.parametrize("count", [0, 1, 7, 60, 119])
def test_selection_is_that_of_the_slow_way(count):
    generator = random.Random(count)
    texts = [" ".join(sentence(generator)) for _ in range(400)]
    pairs = list(dict.fromkeys(zip(texts[::2], texts[1::2], strict=True)))[:120]
    questions = ["w30 w2", "w30 w2", "w5 w6 w6 w20", "w39", "nothing known"]
    assert select(questions, pairs, count) == slow_select(questions, pairs, count)


def test_each_question_gets_its_turn():
    rivers = [(f"Which river is {n}?", "Name the river") for n in ("longest", "widest")]
    others = [(f"Filler {n}", "more") for n in range(5)]
    author = ("Who wrote it?", "Its author?")
    pairs = [*others, *rivers, author]
    assert select(["widest RIVER", "author"], pairs, 3) == [rivers[1], author, rivers[0]]


def test_too_few_pairs_questions_or_words():
    pairs = [("?", "!"), ("?", "!"), ("-", "."), ("+", "*")]
    assert select(["a"], pairs, 9) == pairs[1:]
    assert select(["a"], pairs, 2) == select([], pairs, 2) == pairs[1:3]
    assert select(["a"], [], 2) == []
