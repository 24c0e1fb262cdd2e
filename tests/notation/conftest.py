from datetime import date, time

import pytest

from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.values import Entity
from hybridsp.notation import read


@pytest.fixture(scope="session")
def kb():
    """A small geography in which a state and a river, and two cities, share their names."""
    facts = Facts()

    def thing(kind, name, label=None):
        entity = Entity(f"https://example.org/{kind}/{name}")
        facts.add(kind, entity)
        facts.labels[entity] = label or name.replace("_", " ").title()
        return entity

    states = {}
    for name, code, size in [
        ("texas", "TX", 29),
        ("california", "CA", 39),
        ("colorado", "CO", 6),
        ("new_mexico", "NM", 2),
        ("alaska", "AK", 2),
        ("washington", "WA", 8),
    ]:
        state = states[name] = thing("state", name)
        facts.add("abbreviation", state, code)
        facts.add("population", state, size * 1000)
        facts.add("size", state, size)
    facts.aliases[states["california"]].append("Golden State")
    facts.add("admitted", states["texas"], date(1845, 12, 29))
    facts.add("admitted", states["alaska"], date(1959, 1, 3))
    facts.add("opens", states["texas"], time(9, 30))
    facts.add("coastal", states["texas"], True)
    facts.add("coastal", states["colorado"], False)
    for other in ("texas", "colorado"):
        facts.add("border", states["new_mexico"], states[other])
        facts.add("border", states[other], states["new_mexico"])

    cities = {}
    for name, label, state, size in [
        ("austin", None, "texas", 900),
        ("houston", None, "texas", 2300),
        ("los_angeles", None, "california", 3900),
        ("olympia", None, "washington", 50),
        ("washington", None, "colorado", 700),
        ("pasadena_tx", "Pasadena", "texas", 150),
        ("pasadena_ca", "Pasadena", "california", 150),
    ]:
        city = cities[name] = thing("city", name, label)
        facts.add("loc", city, states[state])
        facts.add("population", city, size)
        facts.add("size", city, size)
    for state, city in [("texas", "austin"), ("washington", "olympia")]:
        facts.add("capital", states[state], cities[city])
        facts.add("capital", cities[city])

    for name, length, through in [("colorado", 1450, "california"), ("pecos", 926, "texas")]:
        river = thing("river", name)
        facts.add("len", river, length)
        facts.add("traverse", river, states[through])
    facts.add("distance", cities["austin"], cities["houston"], 162.5)
    return KnowledgeBase(facts)


@pytest.fixture(scope="session")
def answer(kb):
    executor = Executor(kb)
    return lambda text, notation="lambda": executor.execute(read(text, notation, kb)).answer()
