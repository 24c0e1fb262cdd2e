"""Execute GeoQuery's Prolog and FunQL forms, and write its forms in each notation.

    python benchmarks/geoquery_forms.py DATA_FOLDER

The folder holds geoquery/. Each FunQL form was written apart from the Prolog form that gave the
gold answer, so a different answer is mostly a different meaning.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from timing import plain_command_line

from hybridsp.data.answers import GoldAnswer
from hybridsp.errors import FormError, HybridspError, InexpressibleError
from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.terms import Atom, Op, Term, subterms
from hybridsp.notation import NOTATIONS, read, write

Row = dict[str, Any]


def main() -> None:
    parser = plain_command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().folder / "geoquery"
    executor = Executor(KnowledgeBase.load(folder / "geobase.ttl"))
    rows = [
        json.loads(line)
        for part in ("train", "test")
        for line in (folder / f"{part}.jsonl").read_text(encoding="utf-8").splitlines()
    ]
    report_agreement(rows, "prolog", "form", executor)
    report_agreement(rows, "funql", "funql", executor)
    for notation in NOTATIONS:
        outcomes = Counter(round_trip(row, notation, executor) for row in rows)
        listed = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
        print(f"Written as {notation} and read back: {listed}")


def report_agreement(rows: list[Row], notation: str, field: str, executor: Executor) -> None:
    differences = defaultdict(list)
    for row in rows:
        try:
            form = read(row[field], notation, executor.kb)
            if not gives_answer(form, row, executor):
                differences[difference(form, read(row["form"], "prolog", executor.kb))].append(row)
        except HybridspError as error:
            differences[f"refused ({type(error).__name__})"].append(row)
    agreeing = len(rows) - sum(map(len, differences.values()))
    print(f"{notation}: {agreeing} of {len(rows)} forms give the gold answer")
    for kind, found in sorted(differences.items(), key=lambda item: -len(item[1])):
        ids = " ".join(map(str, sorted(row["id"] for row in found)))
        print(f"  {len(found):3} {kind} (ids {ids})")


def gives_answer(form: Term, row: Row, executor: Executor) -> bool:
    return GoldAnswer(row["answer"]).matches(executor.execute(form).items())


def difference(form: Term, gold: Term) -> str:
    """The first way in which a form departs from the one that gave the gold answer."""
    if form == gold:
        return "same form"
    if predicates(form) != predicates(gold):
        return "other predicates"
    if superlatives(form) != superlatives(gold):
        return "same predicates, but a superlative ranks something else"
    return "same predicates, joined differently"


def predicates(form: Term) -> set[str]:
    return {part.predicate for part in subterms(form) if isinstance(part, Atom)}


def superlatives(form: Term) -> set[Term]:
    return {p for p in subterms(form) if isinstance(p, Op) and p.operator in SUPERLATIVES}


def round_trip(row: Row, notation: str, executor: Executor) -> str:
    form = read(row["form"], "prolog", executor.kb)
    try:
        again = read(write(form, notation, executor.kb), notation, executor.kb)
    except InexpressibleError:
        return "inexpressible"
    except FormError:  # the SPARQL reader takes less than its writer uses
        return "written but not read"
    if again == form:
        return "same form"
    return "same answer" if gives_answer(again, row, executor) else "WRONG"


if __name__ == "__main__":
    main()
