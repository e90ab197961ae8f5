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

teachers = Table(
    "teachers",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("login", String, nullable=False, unique=True),
    Column("password_hash", String, nullable=False),
)

classes = Table(
    "classes",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("code", String, nullable=False, unique=True),
    Column("teacher_id", ForeignKey("teachers.id", ondelete="SET NULL"), index=True),
    Column("minor", Boolean, nullable=False),
    Column("timezone", String, nullable=False),
    Column("push_to_talk", Boolean, nullable=False),
    Column("retention_days", Integer, nullable=False),
    Column("daily_minutes", Integer),
    Column("assigned_topic", String),
    Column("assigned_words", Json, nullable=False, default=[]),
    Column("assigned_at", UtcTime),
)

users = Table(
    "users",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("name_key", String, nullable=False),  # To sign in, search and sort by.
    Column("minor", Boolean, nullable=False),
    Column("timezone", String, nullable=False),
    Column("external_id", String, unique=True),
    Column("created_at", UtcTime, nullable=False),
    # Rises when something is fixed or forgotten, so that live calls drop what they had loaded.
    Column("edition", Integer, nullable=False, default=0),
    Column("guest_until", UtcTime),
    Column("class_id", _owner("classes")),
    Column("roster_id", String),
    Column("consent_at", UtcTime),
    Column("consent_by", String),
    Column("minutes_spoken", Float, nullable=False, default=0),
    # These four are copied from the profile whenever it is saved.
    Column("score", Float),
    Column("session_count", Integer, nullable=False),
    Column("last_session_at", UtcTime),
    Column("overview", Json, nullable=False),
    Column("pin_hash", String),
    # Last, since SQLite reads through a row's earlier columns to reach a later one.
    Column("persona_memory", Json, nullable=False),
    UniqueConstraint("class_id", "name_key"),
    # All that the results are filtered, sorted and added up by, so that they scan no wide rows.
    Index(
        "ix_users_results",
        *("guest_until", "name_key", "id", "class_id", "minor", "consent_at"),
        *("score", "session_count", "minutes_spoken", "last_session_at"),
    ),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("role", String, nullable=False),
    Column("user_id", _owner("users"), index=True),
    Column("teacher_id", _owner("teachers"), index=True),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, index=True),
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

alerts = Table(
    "alerts",
    metadata,
    Column("id", String, primary_key=True),
    Column("user_id", _owner("users")),
    Column("source", String, nullable=False),  # Tells one disclosure from another.
    Column("kind", String, nullable=False),
    Column("excerpt", String, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
    Column("handled_at", UtcTime),
    Column("handled_by", String),
    Column("send_at", UtcTime, index=True),  # To the webhook. Null once it has arrived.
    Column("tries", Integer, nullable=False, default=0),
    UniqueConstraint("user_id", "source"),
)

# Who looked at one learner's data, or at a list of a class's pupils.
reads = Table(
    "reads",
    metadata,
    Column("id", String, primary_key=True),
    Column("user_id", _owner("users"), index=True),
    Column("class_id", _owner("classes"), index=True),
    Column("reader", String, nullable=False),
    Column("what", String, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)

guesses = Table(
    "guesses",
    metadata,
    Column("account", String, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("next_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)

spending = Table(
    "spending",
    metadata,
    Column("day", String, primary_key=True),
    Column("dollars", Float, nullable=False),
)
