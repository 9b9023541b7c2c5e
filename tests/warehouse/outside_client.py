"""Runs queries through one client that knows nothing of benchhouse: `outside_client.py CLIENT FILE < queries.json`.

It prints, for each query, its rows or its error. DuckDB turns the rows into JSON, so that all drivers give the same
types; each query is also fetched as it is, to see that the driver can carry its columns.
"""

import json
import subprocess
import sys
from pathlib import Path


def python_client(db):
    import duckdb

    con = duckdb.connect(db, read_only=True)
    return lambda sql: con.execute(sql).fetchall()


def command_line(db):
    import duckdb_cli

    def fetch(sql):
        program = Path(duckdb_cli.__file__).with_name("duckdb")
        done = subprocess.run([program, "-readonly", "-json", db, sql], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return [tuple(row.values()) for row in json.loads(done.stdout or "[]")]

    return fetch


def adbc(db):
    import adbc_driver_duckdb
    from adbc_driver_manager import dbapi

    options = {"path": db, "access_mode": "READ_ONLY"}
    driver = adbc_driver_duckdb.driver_path()
    con = dbapi.connect(driver=driver, entrypoint="duckdb_adbc_init", db_kwargs=options, autocommit=True)

    def fetch(sql):
        with con.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall()

    return fetch


def sqlalchemy(db):
    from sqlalchemy import create_engine

    engine = create_engine(f"duckdb:///{db}?access_mode=read_only")

    def fetch(sql):
        with engine.connect() as con:
            return con.exec_driver_sql(sql).fetchall()

    return fetch


def answer(fetch, sql):
    try:
        rows = [json.loads(text) for (text,) in fetch(f"SELECT CAST(to_json(whole) AS VARCHAR) FROM ({sql}) AS whole")]
        return rows if len(fetch(sql)) == len(rows) else "the number of rows changes"
    except Exception as error:
        return str(error)[:500]


if __name__ == "__main__":
    client, db = sys.argv[1:]
    fetch = {"cli": command_line, "adbc": adbc, "sqlalchemy": sqlalchemy}.get(client, python_client)(db)
    json.dump({name: answer(fetch, sql) for name, sql in json.load(sys.stdin).items()}, sys.stdout)
