"""Reading a URL, which contacts nothing, keeps its secrets out of what is shown or saved."""

from pathlib import Path

import pytest

from hybridsp.errors import ServerError
from hybridsp.remote.address import Address, is_url


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgresql://ada:s3cr@db:5432/shop", "postgresql://ada@db:5432/shop"),
        ("postgres://ada:s3cr@t@db/shop", "postgres://ada@db/shop"),
        ("postgresql://db/a?password=s3cr&sslmode=require", "postgresql://db/a?sslmode=require"),
        ("postgresql://[::1]/a?sslpassword=s3cr", "postgresql://[::1]/a"),
        ("HTTPS://ada:s3cr@db/sparql?graph=a&api_key=s3cr", "https://db/sparql?graph=a"),
        ("https://s3cr@db/sparql", "https://db/sparql"),
    ],
)
def test_secrets_are_kept_apart(url, shown):
    address = Address.parse(url)
    assert str(address) == shown
    assert "s3cr" not in repr(address)


@pytest.mark.parametrize(
    "source",
    [
        "postgresql://ada:s3cr/et@db/shop",
        "postgresql://ada:s3cr#et@db/shop",
        "postgresql://ada:s3cr/shop",
        "postgresql+psycopg://ada:s3cr@db/shop",
        "jdbc:postgresql://db/shop?password=s3cr",
        "host=db password=s3cr",
        "ada:s3cr@db:5432/shop",
        "http://ada:s3cr@/sparql",
        "http://ada:s3cr@[1.2]/sparql",
        Path("postgresql://ada:s3cr@db/shop"),
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(source):
    assert is_url(source)
    with pytest.raises(ServerError) as raised:
        Address.parse(str(source))
    assert "s3cr" not in str(raised.value)


@pytest.mark.parametrize(
    "path", ["facts.ttl", r"C:\data\a@b.csv", "C://data", "http/passwords.csv"]
)
def test_a_path_is_no_url(path):
    assert not is_url(path)
