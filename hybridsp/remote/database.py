"""Read-only queries to PostgreSQL, each of which gives all its rows or else an error."""

import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Timer
from typing import Any

import psycopg
from psycopg.errors import QueryCanceled, SerializationFailure

from hybridsp.errors import ServerError
from hybridsp.remote.address import Address
from hybridsp.remote.errors import (
    OutageError,
    RefusedError,
    connect_limit,
    out_of_time,
    time_limit,
    too_many_rows,
    with_retries,
)

Row = tuple[Any, ...]

_PAGE_ROWS = 10_000
_GRACE_SECONDS = 2
_WHERE_PASSWORDS_GO = "give the password in the URL, in PGPASSWORD or in ~/.pgpass"
# Escaping relies on the first. The planner should expect every row to be fetched.
_SETTINGS = (
    "standard_conforming_strings = on",
    "TIME ZONE 'UTC'",
    "DateStyle = ISO",
    "cursor_tuple_fraction = 1",
    "jit = off",
)


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._connection: psycopg.Connection[Row] | None = None
        self._in_use = Lock()

    def __reduce__(self) -> tuple[type, tuple[Address]]:
        return type(self), (self.address,)  # a worker makes its own connection

    def __del__(self) -> None:
        if self._connection:
            self._connection.close()

    def rows(self, query: str, limit: int) -> list[Row]:
        with self._in_use:
            return with_retries(lambda: self._rows(query, limit))

    def _rows(self, query: str, limit: int) -> list[Row]:
        connection, seconds = self._connect(), time_limit()
        settings = (*_SETTINGS, f"statement_timeout = {math.ceil(1000 * seconds)}")
        rows: list[Row] = []
        with _cut_off_after(seconds + _GRACE_SECONDS, connection) as is_cut_off:
            try:
                with connection.transaction(), connection.cursor("answer") as cursor:
                    connection.execute("; ".join(f"SET LOCAL {setting}" for setting in settings))
                    cursor.execute(query.encode())
                    while len(rows) <= limit:
                        rows += (page := cursor.fetchmany(_PAGE_ROWS))
                        if len(page) < _PAGE_ROWS:
                            break
            except psycopg.Error as error:
                if is_cut_off.is_set() or isinstance(error, QueryCanceled):
                    raise out_of_time(self.address) from None
                may_pass = connection.closed or isinstance(error, SerializationFailure)
                message = self.address.explain(error)
                raise (OutageError if may_pass else RefusedError)(message) from None
        if len(rows) > limit:
            raise too_many_rows(limit)
        return rows

    def _connect(self) -> psycopg.Connection[Row]:
        if self._connection is None or self._connection.closed:
            address = self.address
            options: dict[str, Any] = {"password": address.password, **dict(address.secrets)}
            options |= {"connect_timeout": math.ceil(connect_limit())}
            try:
                self._connection = psycopg.connect(
                    address.url, client_encoding="UTF8", prepare_threshold=None, **options
                )
            except psycopg.Error as error:
                message = address.explain(error)
                if "password" in str(error):  # to try it again could lock the account
                    raise ServerError(f"{message}; {_WHERE_PASSWORDS_GO}") from None
                may_pass = isinstance(error, psycopg.OperationalError)
                raise (OutageError if may_pass else ServerError)(message) from None
            self._connection.read_only = True
        return self._connection


@contextmanager
def _cut_off_after(seconds: float, connection: psycopg.Connection[Row]) -> Iterator[Event]:
    """A server that hangs cannot enforce its own time limit."""
    is_cut_off = Event()
    with socket.socket(fileno=socket.dup(connection.fileno())) as line:

        def cut_off() -> None:
            is_cut_off.set()
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        timer = Timer(seconds, cut_off)
        timer.daemon = True
        timer.start()
        try:
            yield is_cut_off
        finally:
            timer.cancel()
