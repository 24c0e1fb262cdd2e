from hybridsp.lexicon import Linker, Match, Source, Triggers
from hybridsp.lexicon.glossary import is_english
from hybridsp.logic.trees import Predicate


def words(question):
    return " ".join(token.word for token in question.tokens)


def test_a_token_takes_its_gloss_and_keeps_its_text_and_stem(bundled_kb):
    (token,) = Linker(bundled_kb, {"flusse": "rivers"}).link("Flüsse").tokens
    assert (token.text, token.word, token.stem) == ("Flüsse", "rivers", "fluss")


def test_another_ending_finds_the_gloss_and_a_compound_does_not(bundled_kb):
    linker = Linker(bundled_kb, {"kleinste": "smallest", "der": "the"})
    assert words(linker.link("kleinsten kleinstadtleben derb")) == "smallest kleinstadtleben derb"


def test_a_compound_becomes_two_words_and_later_mentions_move(bundled_kb):
    glosses = {"grossstadte": "gross stadte", "gross": "big", "stadte": "cities"}
    question = Linker(bundled_kb, glosses).link("Großstädte in Utah")
    assert words(question) == "big cities in utah"
    assert [token.text for token in question.tokens[:2]] == ["Groß", "städte"]
    assert question.quoted(0, 2) == '"Großstädte"'
    assert {question.phrase(m.start, m.end) for m in question.mentions} >= {"utah"}


def test_the_words_of_a_name_are_not_glossed(bundled_kb):
    linker = Linker(bundled_kb, {"los": "the", "rios": "rivers"})
    assert words(linker.link("los ríos de Los Angeles")) == "the rivers de los angeles"


def test_a_glossed_word_is_no_misspelled_name(bundled_kb):
    def typos(glosses):
        return [
            m
            for m in Linker(bundled_kb, glosses).link("Where is Pensylvania?").mentions
            if m.match is Match.TYPO
        ]

    assert typos({})
    assert not typos({"pensylvania": "city"})


def test_a_prototype_phrase_still_triggers_once_its_words_are_glossed(bundled_kb):
    question = Linker(bundled_kb, {"liegt": "lies", "am": "am"}).link("Was liegt neben Utah?")
    listed = Triggers(bundled_kb, {"border": ["liegt neben"]}).listed(question)
    assert (1, 3, Predicate("border", 2), Source.NAME) in listed


def test_english_is_told_from_german_even_when_terse(bundled_kb):
    link = Linker(bundled_kb).link
    assert is_english([link("Which rivers are in Utah?")])
    assert is_english(
        list(map(link, ["Cities in Ohio", "Largest city in Texas", "Utah population"]))
    )
    assert not is_english([link("Was fließt in Utah?")])
