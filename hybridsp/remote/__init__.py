"""Knowledge bases that stay on a SPARQL endpoint or in PostgreSQL.

The names and a sample of the facts are read, to link questions and infer the schema. Every form is
run on the server. Each client is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from hybridsp.errors import ServerError
from hybridsp.kb import KnowledgeBase
from hybridsp.remote.address import Address, is_url

if TYPE_CHECKING:
    from hybridsp.kb.loaders.settings import Settings

__all__ = ["connect", "is_url"]

Base = TypeVar("Base", bound=KnowledgeBase)


def connect(url: str, settings: "Settings", make: type[Base]) -> Base:
    address = Address.parse(url)
    kind = "postgresql" if address.is_postgres else "sparql"
    try:
        backend = import_module(f"{__name__}.{kind}")
    except ModuleNotFoundError as error:
        raise ServerError(
            f"{address}: this needs {error.name}; pip install 'hybridsp[{kind}]'"
        ) from None
    kb: Base = backend.open_kb(address, settings, make)
    kb.sources = (str(address),)
    return kb
