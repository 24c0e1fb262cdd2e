import io
from datetime import date

import pytest
from openpyxl import Workbook

from hybridsp.data import Example, GoldAnswer, read_examples, read_items
from hybridsp.errors import FileError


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
    [
        ("e.jsonl", "\n", "no examples"),
        ("e.csv", "q,a\nWho?,Al\n", 'no "question" column'),
        ("e.csv", "question,answer,Answer\nq,a,b\n", 'two "answer" columns'),
        ("e.json", '[{"question": "q"},\n]', "line 2: not valid JSON"),
    ],
)
def test_a_fault_of_the_whole_file_is_named(write, name, text, message):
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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.json", '[\n {"question": "Who, then?",\n  "answer": ["a"]}\n]'),
        ("e.txt", "ID\tQuestion\tAnswer\r\n1\tWho, then?\ta\r\n"),
        ("e.csv", "My questions\n\nquestion;answer\n;\nWho, then?; a "),
    ],
)
def test_files_as_other_programs_save_them(write, name, text):
    path = write(name, text)
    assert [(e.question, e.answer) for e in read_examples(path)] == [("Who, then?", ("a",))]
    assert list(read_items(path, "question")) == ["Who, then?"]


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in [("Question", "Answer"), ("a", "x | y"), (), ("b", 0), ("c", date(2020, 4, 3))]:
        book.active.append(row)
    book.save(path := tmp_path / "e.xlsx")
    examples = read_examples(path)
    assert [example.answer for example in examples] == [("x", "y"), (0,), ("2020-04-03",)]
    assert examples[1].place.endswith("row 4")
    assert list(read_items(path, "question")) == ["a", "b", "c"]


def test_one_decimal_comma_settles_the_other_numbers(write):
    examples = read_examples(write("e.csv", "question;answer\na;12,5\nb;1.200\nc;3,142|St. Paul"))
    for example, items in zip(examples, ([12.5], [1200], [3.1416, "St. Paul"]), strict=True):
        assert GoldAnswer(example.answer).matches(items)


def test_a_json_list_of_questions(write):
    assert list(read_items(write("q.json", '["a", "b"]'), "question")) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.txt", b"\xef\xbb\xbfa\r\n\r\nS\xe3o\r\nb"),
        ("q.csv", b"id,question\n1,a\n2,S\xe3o\n3,b"),
        ("q.jsonl", b'\n{"question": "a"}\n{"question": "S\xe3o"}\n{"question": "b"}'),
        ("q.jsonl", b'\n{"question": "a"}\n{"question": "\\ud83d"}\n{"question": "b"}'),
    ],
)
def test_a_row_that_is_not_utf8_fails_alone(write, name, data):
    assert shown(read_items(write(name, data), "question")) == ["a", 3, "b"]


def test_utf16_is_refused_as_a_whole(write):
    with pytest.raises(FileError, match="save the file as UTF-8"):
        read_items(write("q.txt", "a\nb".encode("utf-16")), "question")


def test_a_real_file(shared_data):
    examples = read_examples(shared_data / "geoquery" / "train.jsonl")
    assert len(examples) == 600
    assert all(example.form and example.answer is not None for example in examples)


def test_pairs_with_no_header_are_told_to_add_one(write):
    with pytest.raises(FileError, match="a header such as question,answer"):
        read_examples(write("e.txt", "Who won?\tAda\n"))
