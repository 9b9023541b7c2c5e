-- One value for each repeat that is made of observations: a harness that starts several processes, and times many
-- iterations in each, gives its observations the context `repeat`.
-- grain: run_id, series_id, execution_id, repeat_number
WITH marked AS (
    SELECT field_id, multiplier, divisor, context ->> 'repeat' AS repeat_number
    FROM stored_fields
    WHERE kind = 'observation' AND statistic = 'value' AND context LIKE '%"repeat":%'
)
SELECT
    r.run_id,         -- Run that measured it.
    s.series_id,      -- Series that was measured.
    r.execution_id,   -- The execution that made the repeats.
    f.repeat_number,  -- Which of them this is.
    median(s.raw_value * f.multiplier / f.divisor) AS value  -- Median of its observations, in the base unit.
FROM stored_samples AS s
JOIN marked AS f ON f.field_id = s.field_id
JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
JOIN stored_results AS t ON t.run_id = r.run_id AND t.series_id = s.series_id AND t.basis = 'observations'
GROUP BY r.run_id, s.series_id, r.execution_id, f.repeat_number
