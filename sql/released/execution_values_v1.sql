-- One value for each execution of a series that has no repeats of its own. Iterations and requests within an
-- execution are not independent, so a test counts them as one, unless repeat_medians sets them apart.
-- grain: run_id, series_id, execution_id, repeat_number
WITH joined_runs AS (
    SELECT run_id FROM stored_run_readings GROUP BY run_id HAVING count(DISTINCT execution_id) > 1
),
-- A named run can hold one series several times, and its result pools them.
executions AS (
    SELECT r.run_id, s.series_id, r.execution_id, median(s.raw_value * f.multiplier / f.divisor) AS value
    FROM stored_samples AS s
    JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
    JOIN joined_runs AS j ON j.run_id = r.run_id
    JOIN stored_fields AS f ON f.field_id = s.field_id
    JOIN stored_results AS t ON t.run_id = r.run_id AND t.series_id = s.series_id
    WHERE t.basis <> 'repeats' AND t.basis = sample_basis_v1(f.kind, f.statistic)
    GROUP BY r.run_id, s.series_id, r.execution_id
    UNION ALL
    SELECT run_id, series_id, NULL, value
    FROM stored_results
    WHERE basis <> 'repeats' AND run_id NOT IN (SELECT run_id FROM joined_runs)
),
independent AS (
    SELECT run_id, series_id, execution_id, repeat_number, value FROM repeat_medians_v1
    UNION ALL
    SELECT run_id, series_id, execution_id, NULL, value
    FROM executions AS e
    WHERE NOT EXISTS (SELECT 1 FROM repeat_medians_v1 AS m WHERE m.run_id = e.run_id AND m.series_id = e.series_id)
)
SELECT
    run_id,         -- Run that measured it.
    series_id,      -- Series that was measured.
    execution_id,   -- The execution, if the run has several or it has repeats.
    repeat_number,  -- The repeat within it, if its observations say so.
    value           -- Its median, or the tool's summary, in the base unit.
FROM independent
