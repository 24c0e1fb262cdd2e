"""A server's URL, with its secrets kept apart from what may be shown or saved."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, quote_plus, unquote, urlsplit

from hybridsp.errors import ServerError

# Also what a URL becomes in a Path, in JDBC or as libpq's keywords: a file's error would quote it.
_MEANT_AS_URL = re.compile(
    r"""^["'\s]*([a-z][a-z0-9+.:-]+://|(https?|postgres(ql)?):)|\bpassword\s*=|:[^/\\]+@[^/\\]+:\d""",
    re.IGNORECASE,
)
_HOST = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[\w.%-]*)(:\d{1,5})?")
_POSTGRES = ("postgresql", "postgres")
_SECRET = re.compile(r"pass(?!file)|pwd|secret|token|(?<!ssl)key|^auth|^sig|credential", re.I)


def is_url(source: object) -> bool:
    return _MEANT_AS_URL.search(str(source)) is not None


def _is_host(text: str) -> bool:
    try:
        return urlsplit(f"//{text}").port != 0 and _HOST.fullmatch(text) is not None
    except ValueError:
        return False


@dataclass(frozen=True)
class Address:
    url: str
    """Without the password, and without parameters that may be secret."""
    user: str = field(default="", repr=False)
    password: str | None = field(default=None, repr=False)
    secrets: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        """No message repeats the URL, since a malformed one may hold its password anywhere."""
        scheme, _, rest = url.strip().partition("://")
        if (scheme := scheme.lower()) not in ("http", "https", *_POSTGRES):
            raise ServerError(
                "a server's URL is text that starts http://, https:// or postgresql://"
            )
        authority, tail = re.split(r"(?=[/?#]|$)", rest, maxsplit=1)
        if "@" in tail or "#" in tail:
            raise ServerError("in a server's URL, write / ? # @ within a part as %2F %3F %23 %40")
        login, _, hosts = authority.rpartition("@")
        if not all(map(_is_host, hosts.split(","))) or not (hosts or scheme in _POSTGRES):
            raise ServerError("the server's URL has no valid host and port")
        user, has_password, password = login.partition(":")
        path, _, query = tail.partition("?")
        shown, secrets = [], []
        for parameter in filter(None, query.split("&")):
            name, _, value = parameter.partition("=")
            if _SECRET.search(unquote(name)):
                secrets.append((unquote(name), unquote(value)))
            else:
                shown.append(parameter)
        # Over HTTP, a lone user name is often a token.
        login = f"{user.replace('@', '%40')}@" if user and scheme in _POSTGRES else ""
        public = f"{scheme}://{login}{hosts}{path}{'?' * bool(shown)}{'&'.join(shown)}"
        return cls(
            public, unquote(user), unquote(password) if has_password else None, tuple(secrets)
        )

    def __str__(self) -> str:
        return self.url

    @property
    def is_postgres(self) -> bool:
        return self.url.startswith(_POSTGRES)

    def explain(self, reason: object) -> str:
        """A message about the server. What it or its client said may quote a secret."""
        text = " ".join(str(reason).strip().partition("\n")[0].split())
        for secret in filter(None, [self.password, *(value for _, value in self.secrets)]):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "***")
        return f"{self}: {text[:300]}"
