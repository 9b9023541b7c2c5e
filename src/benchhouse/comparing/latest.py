"""What `latest` needs as a side. It is each series' newest result, so a benchmark that vanished is still in it."""

from duckdb import DuckDBPyConnection

from ..selectors import LATEST, Selection
from ..warehouse.connection import json_value
from .sides import Side

_STALE = """
    -- A later run measured other series of the same run, and not these.
    CREATE OR REPLACE TEMP TABLE stale AS
    SELECT is_new, series_id, run_id
    FROM sides
    WHERE failure IS NULL AND NOT is_superseded AND is_new IN (SELECT unnest({newest}))
        AND (is_new, run_id) IN (SELECT is_new, run_id FROM sides WHERE is_superseded);
    DELETE FROM sides WHERE is_superseded;

    -- Of a failure and a result of one benchmark, only the later is the latest.
    DELETE FROM sides AS s
    WHERE is_new AND is_new IN (SELECT unnest({newest})) AND EXISTS (
        FROM sides AS other, stored_runs AS mine, stored_runs AS theirs
        WHERE other.is_new AND other.benchmark = s.benchmark AND other.params = s.params
            AND (other.failure IS NULL) <> (s.failure IS NULL)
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
        series_id,
        CASE WHEN {base_is_latest} THEN sequence >= (
            SELECT min(sequence) FROM sides JOIN stored_runs USING (run_id)
            WHERE NOT is_new AND series_id NOT IN (SELECT series_id FROM stale)
        ) ELSE series_id IN (SELECT series_id FROM sides WHERE NOT is_new) END AS vanished
    FROM stale JOIN stored_runs USING (run_id)
    WHERE is_new;

    -- One that the base lacks would pass for added.
    UPDATE sides SET is_superseded = true
    WHERE is_new AND series_id IN (SELECT series_id FROM stale EXCEPT SELECT series_id FROM sides WHERE NOT is_new);
    DELETE FROM sides WHERE is_superseded AND series_id IN (SELECT series_id FROM stale WHERE vanished IS NOT true);
    UPDATE sides SET is_new = false WHERE is_superseded"""


def is_newest(side: Side) -> bool:
    return side.kind == LATEST and not side.given.removeprefix(LATEST).strip("~0")


def settle(con: DuckDBPyConnection, base: Side, new: Side) -> None:
    """Keep the rows of `sides` that the selectors mean, and note in `stale` the new side's that are out of date."""
    newest = [is_new for is_new, side in ((False, base), (True, new)) if is_newest(side)]
    con.execute(_STALE.format(newest=f"CAST({newest} AS BOOLEAN[])", base_is_latest=base.kind == LATEST))


def newest_by(key: str) -> Selection:
    """Each series' newest result for every value of a label."""
    labels = "json_merge_patch(labels, json_object('branch', branch, 'commit', commit_sha))"
    results = f"""SELECT arg_max(run_id, sequence) AS run_id, series_id
                  FROM stored_results JOIN stored_runs USING (run_id)
                  GROUP BY series_id, {json_value(labels, key)}"""
    return Selection(LATEST, f"SELECT run_id FROM ({results})", results)
