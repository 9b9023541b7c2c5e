-- The rows for compare_sides, so that runs on different machines are not repeats. If the sides share a machine, a
-- benchmark that a side ran on several gets the param machine, and the base loses it where the new side has no runs.
-- sides is the name of a table as for compare_sides.
-- parameters: sides
-- grain: comparison, is_new, run_id, benchmark, params, series_id
WITH placed AS (
    -- Results with no label are a machine of their own. A crash may only have had no time to print one.
    SELECT *, CASE WHEN failure IS NULL THEN coalesce(machine, '') ELSE machine END AS place FROM query_table(sides)
),
shared AS (
    SELECT place FROM placed WHERE place IS NOT NULL GROUP BY place HAVING min(is_new) <> max(is_new)
),
kept AS (
    SELECT *
    FROM placed
    WINDOW side AS (PARTITION BY comparison, is_new, benchmark, params)
    QUALIFY is_new OR place IN (FROM shared) OR NOT EXISTS (FROM shared) OR min(place) OVER side = max(place) OVER side
),
mixed AS (
    SELECT DISTINCT benchmark, params, true AS is_mixed
    FROM kept
    WHERE EXISTS (FROM shared)
    GROUP BY comparison, is_new, benchmark, params
    HAVING min(place) <> max(place)
)
SELECT
    k.* EXCLUDE (place) REPLACE (
        CASE WHEN is_mixed THEN CAST(json_merge_patch(k.params, json_object('machine', machine)) AS VARCHAR)
        ELSE k.params END AS params
    )  -- As in sides.
FROM kept AS k
LEFT JOIN mixed AS m ON m.benchmark = k.benchmark AND m.params = k.params
