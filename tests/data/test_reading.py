import io

import pytest

from hybridsp.data import Example, read_examples, read_items
from hybridsp.errors import FileError


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write_file


def shown(items):
    """The items, with each error cut down to the line that it names."""
    return [i if isinstance(i, str) else int(str(i).split("line ")[1][0]) for i in items]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "e.jsonl",
            '\ufeff\r\n{"question": "Who, then?", "answer": ["a", "b"], "form": "f", "type": "t", '
            '"mentions": [[0, 3]], "entities": {"m": "M"}, "id": 1}',
        ),
        (
            "e.csv",
            "Question,Answer,form,type,mentions,entities,id\n"
            '"Who, then?",a | b,f,t,"[[0, 3]]","{""m"": ""M""}",1\n',
        ),
        (
            "e.tsv",
            "question\tanswer\tform\ttype\tmentions\tentities\n"
            'Who, then?\t["a", "b"]\tf\tt\t[[0, 3]]\t{"m": "M"}\n',
        ),
    ],
)
def test_each_format_gives_the_same_example(write, name, text):
    path = write(name, text)
    assert read_examples(path) == [
        Example("Who, then?", ("a", "b"), "f", "t", ((0, 3),), {"m": "M"}, f"{path}, line 2")
    ]


def test_a_single_an_empty_and_an_absent_answer_differ(write):
    lines = "".join(f'{{"question": "q", "answer": {a}}}\n' for a in ("0", "[]", "null"))
    assert [e.answer for e in read_examples(write("e.jsonl", lines))] == [(0,), (), None]
    table = write("e.csv", 'question,answer\nq,"1,200"\nq,[]\nq,\nq,[REC]\n')
    assert [e.answer for e in read_examples(table)] == [("1,200",), (), None, ("[REC]",)]


def test_a_form_that_is_not_text_is_left_for_its_reader_to_refuse(write):
    [example] = read_examples(write("e.jsonl", '{"question": "q", "answer": 1, "form": [1]}'))
    assert (example.answer, example.form) == ((1,), "[1]")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"question": "q"', "not valid JSON"),
        ("[]", "expected a JSON object"),
        ('{"question": " "}', '"question" is missing or empty'),
        ('{"question": 1}', '"question" must be text'),
        ('{"question": "q", "answer": [[1]]}', '"answer" holds'),
        ('{"question": "q", "answer": NaN}', '"answer" holds NaN'),
        ('{"question": "q", "mentions": [[0, 2]]}', '"mentions" holds'),
        ('{"question": "q", "entities": ["m"]}', '"entities" must be'),
    ],
)
def test_a_bad_example_is_named(write, line, message):
    with pytest.raises(FileError, match=rf"e\.jsonl, line 2: {message}"):
        read_examples(write("e.jsonl", '{"question": "q"}\n' + line))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("e.jsonl", "\n", "no examples"), ("e.csv", "q,a\nWho?,Al\n", 'no "question" column')],
)
def test_a_file_without_examples_is_refused(write, name, text, message):
    with pytest.raises(FileError, match=message):
        read_examples(write(name, text))


def test_plain_lines_may_hold_commas_and_braces(write):
    lines = ["f(a, b)", "{c : city(c)}", '{"a", "b"}']
    assert list(read_items(write("forms.txt", "\n\n".join(lines)), "form")) == lines


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.jsonl", '\n{"form": "a"}\noops\n{"question": "q"}\n{"form": "b"}'),
        ("e.csv", "question,form\nq,a\nq,f(x,y)\nq,\nq,b\n"),
    ],
)
def test_a_bad_row_keeps_its_position(write, name, text):
    assert shown(read_items(write(name, text), "form")) == ["a", 3, 4, "b"]


@pytest.mark.parametrize(
    ("text", "items"),
    [("Où, alors?\r\nb", ["Où, alors?", "b"]), ('{"question": "a"}\n{"quest', ["a", 2])],
)
def test_standard_input(monkeypatch, text, items):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert shown(read_items("-", "question")) == items


def test_a_real_file(shared_data):
    examples = read_examples(shared_data / "geoquery" / "train.jsonl")
    assert len(examples) == 600
    assert all(example.form and example.answer is not None for example in examples)
