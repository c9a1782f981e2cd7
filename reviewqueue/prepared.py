"""The few statements that every job runs. Building and planning them anew each time costs more than running them."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


def _execute(sql: str, values: Sequence[Any] | Mapping[str, Any]) -> psycopg.Cursor[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return psycopg.Cursor(connection.connection).execute(sql.encode(), values, prepare=True)


@cache
def _fields(model: type[Model]) -> "list[Field[Any, Any]]":
    return list(model._meta.concrete_fields)


@cache
def columns(model: type[Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in _fields(model))


def first(model: type[M], sql: str, values: Sequence[Any] | Mapping[str, Any]) -> M | None:
    """`{columns}` in the statement stands for the model's."""
    row = _execute(sql.format(columns=columns(model)), values).fetchone()
    return None if row is None else model.from_db(DEFAULT_DB_ALIAS, [field.attname for field in _fields(model)], row)


def insert(row: Model) -> None:
    """For a row that has its primary key already."""
    connection, model = connections[DEFAULT_DB_ALIAS], type(row)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in _fields(model)]
    _execute(
        f"INSERT INTO {model._meta.db_table} ({columns(model)}) VALUES ({', '.join(['%s'] * len(values))})", values
    )
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
