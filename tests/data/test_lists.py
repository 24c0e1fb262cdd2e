import pytest

from hybridsp.data import read_paraphrases, read_schema
from hybridsp.errors import FileError

PAIRS = [('"Up": who made it?', "Who, then?"), ("How old?", "What age?")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.tsv", '"Up": who made it?\tWho, then?\nHow old?\tWhat age?\n'),
        ("p.txt", '\ufeff"""Up"": who made it?"\t"Who, then?"\t\r\n\t\t\r\n How old? \tWhat age?'),
        ("p.tsv", 'Pairs\n\nQ1\tQ2\n"Up": who made it?\tWho, then?\nHow old?\tWhat age?'),
        ("p.csv", 'question;paraphrase\n"""Up"": who made it?";Who, then?\nHow old?;What age?'),
    ],
)
def test_paraphrases_however_they_were_saved(write, name, text):
    assert read_paraphrases(write(name, text)) == PAIRS


def test_a_schema_is_its_distinct_names(write):
    path = write("s.txt", "\ufeffmso:a.b\r\n\r\n date of birth \t\r\nmso:a.b")
    assert read_schema(path) == ["mso:a.b", "date of birth"]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_paraphrases, "a\tb\nc d\n", "line 2: expected two questions .* found 1"),
        (read_paraphrases, "a b\nc\td\n", "line 1: expected two questions .* found 1"),
        (read_paraphrases, "a\tb\t0\n", "line 1: expected two questions .* found 3"),
        (read_paraphrases, "question1\tquestion2\n", "no paraphrases"),
        (read_schema, "a\nb\tc\n", "line 2: expected one predicate"),
        (read_schema, "\n", "no predicates"),
    ],
)
def test_a_bad_file_is_refused(write, read, text, message):
    with pytest.raises(FileError, match=message):
        read(write("list.txt", text))
