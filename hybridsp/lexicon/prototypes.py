"""The `--lexicon` file: prototype words for predicates and operators."""

import re
from collections import defaultdict
from pathlib import Path

from rapidfuzz import process

from hybridsp.errors import FileError
from hybridsp.files import place, read_text
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.triggers import LEARNABLE_OPERATORS, Prototypes

_SEPARATOR = re.compile(r"\t|=>|->|⇒|→|[:=,;]")
_HEADING = re.compile(r"(word|phrase|trigger|term)s?,(predicate|meaning|column|operator)s?")


def read_prototypes(path: Path, kb: KnowledgeBase) -> Prototypes:
    """Each line is a word or phrase, then a tab, comma or arrow, then what it stands for.

    A spreadsheet's header, such as `word,predicate`, is skipped.
    """
    names = [*(operator.value for operator in LEARNABLE_OPERATORS), *(p.name for p in kb.relations)]
    known = {name.casefold(): name for name in names}
    prototypes = defaultdict[str, list[str]](list)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = line.strip(" \t,;")
        if not line or line.startswith("#"):
            continue
        fields = _SEPARATOR.split(line, 1) if _SEPARATOR.search(line) else line.rsplit(None, 1)
        if len(fields) < 2:
            raise FileError(f"{place(path, number)}: expected a word, a tab and a predicate")
        phrase, name = (field.strip(' \t"').casefold() for field in fields)
        if not prototypes and _HEADING.fullmatch(f"{phrase},{name}"):
            continue
        if name not in known:
            nearest = known[process.extract(name, list(known), limit=1)[0][0]]
            raise FileError(f"{place(path, number)}: no predicate {name}; did you mean {nearest}?")
        prototypes[known[name]].append(phrase)
    return dict(prototypes)
