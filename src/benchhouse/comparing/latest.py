"""What `latest` needs as a side. It is each series' newest result, so a benchmark that vanished is still in it."""

from duckdb import DuckDBPyConnection

from ..selectors import LATEST, Selection, run_label
from .sides import Side, Workbench

_OTHER_MACHINES = """
    -- A machine is in use for a series until another has measured it twice since. For a series that newer runs lack,
    -- that is since the machine's last run, or its vanishing would go unseen.
    CREATE TEMP TABLE heads AS
    SELECT
        series_id, machine, max(sequence) AS newest, max(sequence, 2)[2] AS previous,
        newest = max(newest) OVER series AS is_newest,
        CASE WHEN arg_max(run_id, sequence) IN (SELECT run_id FROM sides WHERE is_new AND is_superseded)
            THEN max(newest) OVER (PARTITION BY machine) ELSE newest
        END > coalesce(max(previous) OVER series, 0) AS is_in_use
    FROM stored_results JOIN stored_runs USING (run_id)
    GROUP BY series_id, machine
    WINDOW series AS (PARTITION BY series_id);

    CREATE TEMP TABLE taken AS SELECT DISTINCT is_new, run_id FROM sides;

    -- The new side has the newest result's machine, and any other in use that has something to be compared with.
    DELETE FROM sides AS s USING heads AS h
    WHERE {new_is_latest} AND s.is_new AND NOT s.is_superseded
        AND h.series_id = s.series_id AND h.machine IS NOT DISTINCT FROM s.machine
        AND NOT is_newest AND NOT (is_in_use AND EXISTS (
            FROM sides AS b
            WHERE NOT b.is_new AND (b.is_superseded OR b.run_id <> s.run_id)
                AND b.series_id = s.series_id AND b.machine IS NOT DISTINCT FROM s.machine
        ));
    DELETE FROM sides AS s USING stored_runs AS r
    WHERE {new_is_latest} AND s.is_new AND s.failure IS NOT NULL AND r.run_id = s.run_id AND EXISTS (
        FROM heads AS h JOIN stored_series AS e USING (series_id)
        WHERE h.previous > r.sequence AND (s.params IS NULL OR e.benchmark = s.benchmark AND e.params = s.params)
            AND h.machine IS DISTINCT FROM s.machine
    );

    -- The base has the new side's machines or, failing those, the newest result's.
    DELETE FROM sides WHERE {base_is_latest} AND rowid IN (
        SELECT b.rowid
        FROM sides AS b
        JOIN heads AS h ON h.series_id = b.series_id AND h.machine IS NOT DISTINCT FROM b.machine
        LEFT JOIN (SELECT DISTINCT series_id, machine FROM sides WHERE is_new AND NOT is_superseded) AS n
            ON n.series_id = b.series_id AND n.machine IS NOT DISTINCT FROM b.machine
        WHERE NOT b.is_new AND NOT b.is_superseded
        QUALIFY n.series_id IS NULL AND (NOT is_newest OR count(n.series_id) OVER (PARTITION BY b.series_id) > 0)
    );
    FROM taken EXCEPT SELECT is_new, run_id FROM sides WHERE NOT is_superseded AND (is_new OR failure IS NULL)"""

_STALE = """
    -- A later run measured other series of the same run, and not these.
    CREATE OR REPLACE TEMP TABLE stale AS
    SELECT is_new, series_id, machine, run_id
    FROM sides
    WHERE failure IS NULL AND NOT is_superseded AND is_new IN (SELECT unnest({newest}))
        AND (is_new, run_id) IN (SELECT is_new, run_id FROM sides WHERE is_superseded);
    DELETE FROM sides WHERE is_superseded;

    -- Of a failure and a result of one benchmark, only the later is the latest.
    DELETE FROM sides AS s
    WHERE is_new AND is_new IN (SELECT unnest({newest})) AND EXISTS (
        FROM sides AS other, stored_runs AS mine, stored_runs AS theirs
        WHERE other.is_new AND other.benchmark = s.benchmark AND other.params = s.params
            AND (other.failure IS NULL) <> (s.failure IS NULL) AND coalesce(other.machine = s.machine, true)
            AND mine.run_id = s.run_id AND theirs.run_id = other.run_id AND theirs.sequence > mine.sequence
    );

    -- What the base stopped measuring is not missing from the new side.
    DELETE FROM sides
    WHERE NOT is_new AND series_id IN (
        SELECT series_id FROM stale WHERE NOT is_new EXCEPT SELECT series_id FROM sides WHERE is_new
    );

    -- A series vanished between the sides if the base has it. `latest~N` has even those that went long ago, so
    -- there the rest of the base must be no newer than its last result.
    CREATE OR REPLACE TEMP TABLE stale AS
    SELECT
        series_id, run_id, s.machine,
        EXISTS (
            FROM sides AS b
            WHERE NOT b.is_new AND b.series_id = s.series_id
                AND (NOT {base_is_latest} OR b.machine IS NOT DISTINCT FROM s.machine)
        ) AS has_base,
        CASE WHEN {base_is_latest} THEN sequence >= (
            SELECT min(sequence) FROM sides AS b JOIN stored_runs USING (run_id)
            ANTI JOIN stale AS other ON other.series_id = b.series_id AND other.machine IS NOT DISTINCT FROM b.machine
            WHERE NOT b.is_new AND b.machine IS NOT DISTINCT FROM s.machine
        ) ELSE series_id IN (SELECT series_id FROM sides WHERE NOT is_new) END AS vanished
    FROM stale AS s JOIN stored_runs USING (run_id)
    WHERE is_new;

    -- One that the base lacks would pass for added.
    DELETE FROM sides
    WHERE is_new AND (run_id, series_id) IN (
        SELECT run_id, series_id FROM stale WHERE NOT has_base AND vanished IS NOT true
    );
    UPDATE sides SET is_new = false
    WHERE (run_id, series_id) IN (SELECT run_id, series_id FROM stale WHERE NOT has_base)"""


def is_newest(side: Side) -> bool:
    return side.kind == LATEST and not side.given.removeprefix(LATEST).strip("~0")


def choose_machines(bench: Workbench, base: Side, new: Side) -> None:
    """`latest` arrives with a result for each machine. Keep those that the other side can fairly be compared with."""
    sql = _OTHER_MACHINES.format(base_is_latest=base.kind == LATEST, new_is_latest=new.kind == LATEST)
    emptied = bench.con.execute(sql).fetchall()
    for is_new, side in (False, base), (True, new):
        if side.kind == LATEST:
            bench.leave_out(side, {run_id for of_new, run_id in emptied if of_new == is_new})


def settle(con: DuckDBPyConnection, base: Side, new: Side) -> None:
    """Keep the rows of `sides` that the selectors mean, and note in `stale` the new side's that are out of date."""
    newest = [is_new for is_new, side in ((False, base), (True, new)) if is_newest(side)]
    con.execute(_STALE.format(newest=f"CAST({newest} AS BOOLEAN[])", base_is_latest=base.kind == LATEST))


def newest_by(key: str) -> Selection:
    """Each series' newest result for every value of a label."""
    results = f"""SELECT arg_max(run_id, sequence) AS run_id, series_id
                  FROM stored_results JOIN stored_runs USING (run_id)
                  GROUP BY series_id, {run_label(key)}"""
    return Selection(LATEST, f"SELECT run_id FROM ({results})", results)
