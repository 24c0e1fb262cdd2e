import pytest

from hybridsp.data import Example, read_dialogues, read_examples, read_items
from hybridsp.errors import FileError

BLOCK = """<question id=1>\tdid zoë  ray act in up ( film ) in 2009
<logical form id=1>\t( p zoë_ray up_(_film_) )
<parameters id=1>\tup_(_film_) (entity) [5,8] ||| zoë_ray (entity) [1,2] ||| 2009 (value) [10,10] \
||| actor (type) [3,3] ||| pixar (entity) [-1,-1]
<question type id=1>\tyesno
==================================================
"""
DIALOGUE = """<question id=2>\tmass of mars ||| and venus ?
<logical form id=2>\t( a ) ||| ( b )
<parameters id=2>\tmars (entity) [2,2] @Q1 ||| venus (entity) [1,1] @Q2
<question type id=2>\tmulti-turn-predicate
"""


@pytest.mark.parametrize(
    "text", [BLOCK, "\ufeff" + BLOCK.replace("\n", "\r\n"), BLOCK.replace("\t", "  ").rstrip("=\n")]
)
def test_a_block_is_an_example_whose_mentions_are_its_spoken_entities(write, text):
    path = write("train.tsv", text)
    question, form = "did zoë  ray act in up ( film ) in 2009", "( p zoë_ray up_(_film_) )"
    assert read_examples(path) == [
        Example(question, None, form, "yesno", ((4, 12), (20, 31)), {}, f"{path}, line 1")
    ]


def test_a_dialogue_gives_its_turns(write):
    _, turns = read_dialogues(write("d.txt", BLOCK + DIALOGUE))
    assert [(turn.question, turn.form, turn.mentions) for turn in turns] == [
        ("mass of mars", "( a )", ((8, 12),)),
        ("and venus ?", "( b )", ((4, 9),)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[5,8]", "[5,11]", "line 3: the span"),
        ("[5,8]", "5-8", "line 3: expected a parameter"),
        ("<question type", "<kind", "line 4: expected <question"),
        ("<parameters", "<logical form", "line 3: this line does not belong"),
        ("( p", "( q ) ||| ( p", "line 2: the number of forms"),
    ],
)
def test_a_bad_block_is_named_and_spoils_no_other(write, old, new, message):
    path = write("e.txt", BLOCK.replace(old, new) + DIALOGUE)
    with pytest.raises(FileError, match=message):
        read_examples(path)
    error, *forms = read_items(path, "form")
    assert (type(error), forms) == (FileError, ["( a )", "( b )"])


def test_the_real_files(shared_data):
    assert len(read_examples(shared_data / "mspars" / "train.txt")) == 5303
    dialogues = read_dialogues(shared_data / "mspars" / "multi_turn.txt")
    assert list(map(len, dialogues)) == [2] * 1297
