-- The runs that each run is compared with. Two runs are comparable if they share a series and a machine label.
-- The baseline is the comparable runs of the most recently pinned name, of those whose runs all come before it.
-- Otherwise it is the previous comparable run on the same branch or, failing that, on main, master or no branch.
-- grain: run_id, base_run_id
WITH presence AS (
    SELECT series_id, bit_xor(run_id) AS runs FROM stored_results GROUP BY series_id
),
-- Series that were measured in exactly the same runs link the same runs, so one can stand for them all.
witnesses AS (
    SELECT min(series_id) AS series_id FROM presence GROUP BY runs
),
placed AS (
    SELECT run_id, branch, machine, row_number() OVER (ORDER BY ordered_at, sequence) AS place FROM timeline_v1
),
seen AS (
    SELECT r.series_id, p.run_id, p.branch, p.machine, p.place
    FROM stored_results AS r
    JOIN witnesses AS w ON w.series_id = r.series_id
    JOIN placed AS p ON p.run_id = r.run_id
),
earlier AS (
    SELECT
        run_id,
        lag(place) OVER (PARTITION BY series_id, machine, branch ORDER BY place) AS on_branch,
        max(CASE WHEN is_trunk_v1(branch) THEN place END) OVER (
            PARTITION BY series_id, machine ORDER BY place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS on_trunk
    FROM seen
),
previous AS (
    SELECT run_id, coalesce(max(on_branch), max(on_trunk)) AS place FROM earlier GROUP BY run_id
),
pins AS (
    SELECT DISTINCT s.run_id, s.place, b.run_id AS base_run_id, pinned.place AS base_place, b.baseline, b.pinned_at
    FROM baselines_v1 AS b
    JOIN seen AS pinned ON pinned.run_id = b.run_id
    JOIN seen AS s ON s.series_id = pinned.series_id AND s.machine IS NOT DISTINCT FROM pinned.machine
),
earlier_pins AS (
    SELECT * FROM pins QUALIFY place > max(base_place) OVER (PARTITION BY run_id, baseline)
),
newest_pins AS (
    SELECT * FROM earlier_pins QUALIFY rank() OVER (PARTITION BY run_id ORDER BY pinned_at DESC, baseline) = 1
),
candidates AS (
    SELECT run_id, base_run_id, baseline, 'pinned' AS source FROM newest_pins
    UNION ALL
    SELECT e.run_id, p.run_id, NULL, 'previous' FROM previous AS e JOIN placed AS p ON p.place = e.place
)
SELECT
    run_id,                     -- The run.
    base_run_id,                -- A run that it is compared with. Several are repeats of each other.
    source AS baseline_source,  -- pinned or previous.
    baseline                    -- Name of the pinned baseline.
FROM candidates
QUALIFY rank() OVER (PARTITION BY run_id ORDER BY source = 'previous') = 1
