"""One request of the SPARQL protocol, which gives all that the server sent or else an error."""

import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from requests.utils import get_netrc_auth
from urllib3.exceptions import HTTPError, ReadTimeoutError

from hybridsp.errors import ServerError
from hybridsp.remote.address import Address
from hybridsp.remote.errors import (
    OutageError,
    RefusedError,
    UnansweredError,
    connect_limit,
    out_of_time,
    time_limit,
    with_retries,
)

_MAX_BYTES = 2**28
_PASSING = (429, 502, 503, 504)


class Node(NamedTuple):
    """An RDF term, as the JSON format for results spells it."""

    type: str
    value: str
    datatype: str = ""
    language: str = ""


Row = tuple[Node | None, ...]


class Http:
    def __init__(self, address: Address) -> None:
        self.address = address
        parts = urlsplit(address.url)
        self._url = parts._replace(query="").geturl()
        self._parameters = [*parse_qsl(parts.query, keep_blank_values=True), *address.secrets]
        login = get_netrc_auth(self._url)
        if address.user or address.password:
            login = address.user, address.password or ""
        self._logins: list[AuthBase | None] = [None]
        """The first is in use."""
        if login:
            self._logins = [HTTPBasicAuth(*map(str.encode, login)), HTTPDigestAuth(*login)]
        self._session = requests.Session()
        self._session.headers["Accept"] = "application/sparql-results+json"

    def __reduce__(self) -> tuple[type, tuple[Address]]:
        return type(self), (self.address,)  # a worker makes its own connections

    def query(self, text: str) -> list[Row]:
        """The rows of a SELECT query. An ASK query has one if it holds."""
        return with_retries(lambda: self._rows(self._post(text)))

    def _post(self, query: str, *, may_switch: bool = True) -> bytes:
        limit = time_limit()
        deadline = time.monotonic() + limit
        try:
            # A redirect is never followed, so no password or query can be led to another host.
            with self._session.post(
                self._url,
                params=self._parameters,
                data=[
                    ("query", query),
                    *(p for p in self._parameters if p[0].endswith("graph-uri")),
                ],
                auth=self._logins[0],
                timeout=(connect_limit(), limit),
                allow_redirects=False,
                stream=True,
            ) as response:
                body = bytearray()
                while chunk := response.raw.read1(2**20, decode_content=True):
                    body += chunk
                    if time.monotonic() > deadline:
                        raise out_of_time(self.address)
                    if len(body) > _MAX_BYTES:
                        raise UnansweredError(
                            f"{self.address}: a reply is over {_MAX_BYTES >> 20} MiB"
                        )
        except (requests.ReadTimeout, ReadTimeoutError):
            raise out_of_time(self.address) from None
        except (requests.RequestException, HTTPError) as error:
            raise OutageError(self.address.explain(_first_cause(error))) from None
        # Virtuoso wants Digest, and does not say so when it is sent Basic.
        if response.status_code == 401 and len(self._logins) > 1 and may_switch:
            self._logins.reverse()
            return self._post(query, may_switch=False)
        self._check(response, body)
        return bytes(body)

    def _check(self, response: requests.Response, body: bytearray) -> None:
        status = response.status_code
        # Virtuoso gives what it has found so far, as a success, when its own time runs out.
        if status == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            raise UnansweredError(
                f"{self.address}: the server stopped early, with part of the answer"
            )
        if status == 200:
            return
        reason = f"HTTP {status} {response.reason}"
        if response.is_redirect:
            target = response.headers["Location"].partition("?")[0].rpartition("@")[2]
            reason += f", to {target}; redirects are not followed, so give that URL if you trust it"
        elif status == 401:
            reason += "; give a user and password in the URL or in ~/.netrc"
        elif "html" not in response.headers.get("Content-Type", ""):
            reason += f": {body[:2000].decode(errors='replace').strip()}"
        error = OutageError if status in _PASSING else ServerError
        raise (RefusedError if status in (400, 500) else error)(self.address.explain(reason))

    def _rows(self, body: bytes) -> list[Row]:
        try:
            result = json.loads(body)
            if "boolean" in result:
                return [()] * (result["boolean"] is True)
            names, bindings = result["head"]["vars"], result["results"]["bindings"]
            return [tuple(_node(row.get(name)) for name in names) for row in bindings]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            error = OutageError if body.lstrip()[:1] in (b"{", b"") else ServerError
            raise error(f"{self.address}: the reply is not a whole SPARQL result in JSON") from None


def _node(binding: Mapping[str, Any] | None) -> Node | None:
    if binding is None:
        return None
    parts = (
        binding["type"],
        binding["value"],
        binding.get("datatype", ""),
        binding.get("xml:lang", ""),
    )
    return Node(*map(str, parts))


def _first_cause(error: BaseException) -> BaseException:
    """The layers above it only wrap it, and quote the URL."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
