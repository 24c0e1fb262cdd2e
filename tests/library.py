"""A small library of books, with questions in English and German whose answers Python computes."""

import json
from random import Random

AUTHORS = {
    "Ada Quill": "Norway",
    "Bram Ink": "Chile",
    "Cora Nib": "Norway",
    "Dov Folio": "Kenya",
    "Edda Verso": "Chile",
    "Finn Recto": "Kenya",
}
_TITLES = [f"{a} {b}" for a in ("Red", "Cold", "Quiet", "Hollow") for b in ("Moon", "Gate", "Tide")]
_WRITERS = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4]
_PAGES = Random(0).sample(range(100, 900), len(_TITLES))
BOOKS = {
    title: (list(AUTHORS)[writer], pages)
    for title, writer, pages in zip(_TITLES, _WRITERS, _PAGES, strict=True)
}

WORDING = {
    "English": {
        "writer": "Who wrote {}?",
        "pages": "How many pages does {} have?",
        "books": "Which books did {} write?",
        "count": "How many books did {} write?",
        "longest": "What is the fattest book by {}?",
    },
    "German": {
        "writer": "Wer schrieb {}?",
        "pages": "Welchen Umfang hat {}?",
        "books": "Welche Bücher schrieb {}?",
        "count": "Wieviele Bücher schrieb {}?",
        "longest": "Was ist das dickste Buch von {}?",
    },
}


def write_facts(folder):
    folder.mkdir(parents=True)
    authors = "".join(f"{name},{country}\n" for name, country in AUTHORS.items())
    books = "".join(f"{title},{writer},{pages}\n" for title, (writer, pages) in BOOKS.items())
    (folder / "author.csv").write_text("name,country\n" + authors)
    (folder / "book.csv").write_text("title,writer,pages\n" + books)
    return folder


def examples(names, language="English"):
    """Each question about each of the named books and authors."""
    rows = []
    for name in names:
        for kind, (answer, form) in _facts_about(name).items():
            question = WORDING[language][kind].format(name)
            rows.append({"question": question, "answer": answer, "form": form})
    return rows


def _facts_about(name):
    if name in BOOKS:
        writer, pages = BOOKS[name]
        return {"writer": ([writer], f'writer("{name}")'), "pages": ([pages], f'pages("{name}")')}
    own = [title for title, (writer, _) in BOOKS.items() if writer == name]
    books = f'λx.book(x) ∧ writer(x, "{name}")'
    return {
        "books": (own, books),
        "count": ([len(own)], f"count({books})"),
        "longest": ([max(own, key=lambda title: BOOKS[title][1])], f"argmax({books}, pages)"),
    }


SEEN = [*list(BOOKS)[:9], "Ada Quill", "Cora Nib", "Dov Folio", "Edda Verso"]
UNSEEN = [*list(BOOKS)[9:], "Bram Ink"]


def write_examples(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
