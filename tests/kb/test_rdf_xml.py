import pytest

from hybridsp import KnowledgeBase, execute
from hybridsp.errors import FileError

OPENING = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    ' xmlns="http://e.org/" xmlns:e="http://e.org/">'
)


def document(body, before=""):
    return f"{before}\n{OPENING}\n{body}\n</rdf:RDF>"


def test_classes_properties_and_internal_entities(load):
    doctype = """<!DOCTYPE rdf:RDF [<!ENTITY xsd "http://www.w3.org/2001/XMLSchema#">
        <!ENTITY co 'A &#38;#38; "B"'>]>"""
    body = """<Firm rdf:ID="a" e:name="&co;"><staff rdf:datatype="&xsd;int">12</staff>
        <motto><![CDATA[<1>]]> &amp; <!-- no -->2</motto></Firm>"""
    loaded = load(firms_rdf=document(body, doctype))
    assert loaded.members("Firm") == {'<A & "B">'}
    assert loaded.values("staff") == {'<A & "B">': 12}
    assert loaded.values("motto") == {'<A & "B">': "<1> & 2"}


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1", "windows-1252"])
def test_the_declared_encoding_is_used(load, encoding):
    text = document('<City e:name="Köln"/>', f'<?xml version="1.0" encoding="{encoding}"?>')
    assert load(a_owl=text.replace("\n", "\r\n").encode(encoding)).members("City") == {"<Köln>"}


def test_a_blank_node_is_one_node_under_any_xml_name(load):
    body = '<A rdf:nodeID="a."><p rdf:nodeID="a."/></A>'
    assert load(a_rdf=document(body)).values("p") == {"<_:b1>": "<_:b1>"}


def test_an_external_entity_is_refused_unread(load, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(FileError, match=r"a\.rdf, line 3: .*external"):
        load(a_rdf=document("<A><p>&e;</p></A>", doctype))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (document("<A><p>&e9;</p></A>", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>'), "3: .*limit"),
        (document('<A p="&e9;"/>', f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>'), "3: .*limit"),
        (document("<A/>", '<!DOCTYPE a SYSTEM "a.dtd">'), "1: .*external"),
        (document("<A><p>" * 100_000), "3: nested deeper"),
        (document("<A>\n</B>"), "4: .*mismatched tag"),
        (document('<A/>\n<A rdf:about="a b"/>\n<A/>'), "4: .*IRI"),
        (document("<A/>").removesuffix("</rdf:RDF>"), "4: "),
        ("@prefix : <http://e.org/> .", "1: .*Turtle"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "1: .*OWL/XML"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_is_refused_with_its_line(load, text, reason):
    with pytest.raises(FileError, match=rf"a\.owl, line {reason}"):
        load(a_owl=text)


def test_a_real_ontology(shared_data):
    kb = KnowledgeBase.load(shared_data / "geoquery" / "geography.owl")
    assert execute("argmax(λx.City(x), cityPopulation)", kb).answer == ["new york"]
