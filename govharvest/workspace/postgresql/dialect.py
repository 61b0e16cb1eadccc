# mypy: allow-untyped-calls
"""SQL for PostgreSQL that answers as SQLite does, so that each query is written once."""

from typing import Any

from psycopg import ClientCursor
from psycopg.errors import NumericValueOutOfRange
from sqlalchemy import Column, ColumnElement, String, UnaryExpression
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg, PGDialect_psycopg
from sqlalchemy.sql import operators

_MOST_PARAMETERS = 65_535  # that the protocol carries; with more, the driver quotes them into the statement
_BY_BYTES = 'COLLATE "C"'  # whatever the database's locale; it also keeps lower() and ILIKE to ASCII


class _Types(PGTypeCompiler):
    def visit_integer(self, type_: Any, **options: Any) -> str:
        return "BIGINT"


class _Tables(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **options: Any) -> str:
        written: str = super().get_column_specification(column, **options).replace(" SERIAL", " BIGSERIAL")
        return f"{written} {_BY_BYTES}" if isinstance(column.type, String) else written


class _Statements(PGCompiler_psycopg):
    def _on_conflict_target(self, clause: Any, **options: Any) -> str:
        """`upserts` builds SQLite's clause, which differs only in naming no constraint."""
        names = [self.preparer.quote(getattr(each, "name", each)) for each in clause.inferred_target_elements or ()]
        return f"({', '.join(names)})" if names else ""

    def visit_cast(self, cast: Any, **options: Any) -> str:
        """Text that is taken out of JSON has no column's collation."""
        written: str = super().visit_cast(cast, **options)
        return f"({written} {_BY_BYTES})" if isinstance(cast.type, String) else written

    def visit_instr_func(self, function: Any, **options: Any) -> str:
        return f"strpos{self.function_argspec(function, **options)}"

    def visit_json_each_func(self, function: Any, **options: Any) -> str:
        return f"json_array_elements{self.function_argspec(function, **options)}"

    def visit_substr_func(self, function: Any, **options: Any) -> str:
        text, start, *length = (self.process(each, **options) for each in function.clauses)
        places = [f"({start})::int", *(f"greatest({each}, 0)::int" for each in length)]
        return f"substr({text}, {', '.join(places)})"

    def visit_like_op_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        return _without_escape(binary, self.visit_ilike_op_binary(binary, operator, **options))

    def visit_not_like_op_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        return _without_escape(binary, self.visit_not_ilike_op_binary(binary, operator, **options))

    def order_by_clause(self, select: Any, **options: Any) -> str:
        terms = [self.process(each, **options) + _place_of_nulls(each) for each in select._order_by_clauses]
        return f" ORDER BY {', '.join(terms)}" if terms else ""


def _without_escape(binary: Any, written: str) -> str:
    return written if binary.modifiers.get("escape") else f"{written} ESCAPE ''"


def _place_of_nulls(term: ColumnElement[Any]) -> str:
    """They are the least. Nothing is said of a column that has none, since its index would then be passed over."""
    inner: Any = term
    descends = False
    while not isinstance(inner, Column) and isinstance(getattr(inner, "element", None), ColumnElement):
        if isinstance(inner, UnaryExpression):
            if inner.modifier in (operators.nulls_first_op, operators.nulls_last_op):
                return ""
            descends |= inner.modifier is operators.desc_op
        inner = inner.element
    if isinstance(inner, Column) and not inner.nullable:
        return ""
    return " NULLS LAST" if descends else " NULLS FIRST"


class LikeSQLite(PGDialect_psycopg):
    supports_statement_cache = True
    statement_compiler = _Statements
    ddl_compiler = _Tables
    type_compiler_cls = _Types

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        if len(parameters or ()) > _MOST_PARAMETERS:
            statement, parameters = ClientCursor(cursor.connection).mogrify(statement, parameters), None
        try:
            cursor.execute(statement, parameters)
        except NumericValueOutOfRange as error:
            raise OverflowError("a number has more than 64 bits") from error
