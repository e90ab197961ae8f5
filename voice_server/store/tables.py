"""The schema. Change it together with a new file in `migrations/versions/`."""

import secrets
from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.dialects.postgresql import JSONB


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no offset, so times go in as UTC and come out marked as UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


Json = JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def new_id() -> str:
    return secrets.token_hex(12)


def _owner(table: str) -> ForeignKey:
    """Erasing a row erases all that belongs to it."""
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


# Values that every node of an install must agree on.
install = Table(
    "install",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", String, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("minor", Boolean, nullable=False),
    Column("timezone", String, nullable=False),
    Column("external_id", String, unique=True),
    Column("created_at", UtcTime, nullable=False),
    Column("persona_memory", Json, nullable=False),
    # Rises when something is fixed or forgotten, so that live calls drop what they had loaded.
    Column("edition", Integer, nullable=False, default=0),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("role", String, nullable=False),
    Column("user_id", _owner("users"), index=True),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime),
)

# A call's row is also its review job. Whoever knows `fence` holds the row until `lease_until`.
sessions = Table(
    "sessions",
    metadata,
    Column("id", String, primary_key=True),
    Column("user_id", _owner("users"), nullable=False),
    Column("channel", String, nullable=False),
    Column("status", String, nullable=False),
    Column("topic", String),
    Column("started_at", UtcTime, nullable=False),
    Column("active_at", UtcTime, nullable=False),  # Once the call is over, its end.
    Column("fence", String),
    Column("lease_until", UtcTime),
    Column("turn_count", Integer, nullable=False, default=0),
    Column("last_turn_key", String),
    Column("request_key", String),
    Column("attempts", Integer, nullable=False, default=0),
    Column("failure", String),
    Column("report", Json),
    Column("receipt", Json),
    Column("transcript_until", UtcTime, index=True),
    Column("quotes_until", UtcTime, index=True),
    UniqueConstraint("user_id", "request_key"),
    Index(None, "user_id", "active_at"),
    Index(None, "status", "lease_until"),
)

turns = Table(
    "turns",
    metadata,
    Column("session_id", _owner("sessions"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("body", Text, nullable=False),
)

spending = Table(
    "spending",
    metadata,
    Column("day", String, primary_key=True),
    Column("dollars", Float, nullable=False),
)
