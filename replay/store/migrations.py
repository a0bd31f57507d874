"""The store's format. Its version is the number of migrations applied, kept in `PRAGMA user_version`."""

from importlib import import_module

from sqlite_utils import Database, Migrations

from replay.discovery import module_names

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"RPLY")

migrations = Migrations("replay")


@migrations()
def create_tables(db: Database) -> None:
    from sqlalchemy import create_mock_engine
    from sqlalchemy.dialects import sqlite
    from sqlmodel import SQLModel

    tables = [
        model.metadata.tables[str(model.__tablename__)]
        for name in module_names("replay.store.tables")
        for model in vars(import_module(f"replay.store.tables.{name}")).values()
        if isinstance(model, type) and issubclass(model, SQLModel) and model is not SQLModel
    ]
    engine = create_mock_engine("sqlite://", lambda ddl, *_: db.execute(str(ddl.compile(dialect=sqlite.dialect()))))
    SQLModel.metadata.create_all(engine, tables=tables, checkfirst=False)
    # Contentless: the text is in the conversation's body, and is not stored twice.
    db.execute("CREATE VIRTUAL TABLE search USING fts5(text, content='')")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")
