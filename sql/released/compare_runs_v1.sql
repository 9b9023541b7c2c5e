-- Compares two lists of run ids, as bench compare does. A side's runs on one machine are repeats of each other.
-- threshold, a percentage, replaces the series' own unless it is NULL.
-- parameters: base_runs, new_runs, threshold
-- grain: benchmark, params, metric, unit
WITH both_sides AS MATERIALIZED (
    SELECT '' AS comparison, false AS is_new, s.*, n.noise_pct
    FROM comparison_side_v1(base_runs) AS s
    LEFT JOIN machine_noise_v1(list_concat(base_runs, new_runs)) AS n
        ON n.series_id = s.series_id AND n.machine IS NOT DISTINCT FROM s.machine
    UNION ALL BY NAME
    SELECT '' AS comparison, true AS is_new, * FROM comparison_side_v1(new_runs)
),
apart AS MATERIALIZED (
    FROM machines_apart_v1('both_sides')
)
SELECT
    *  -- As in compare_sides.
FROM compare_sides_v1('apart', threshold)
