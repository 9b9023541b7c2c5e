-- The times and changes that Paddle's checker printed, without their cases' names, which are slow to join.
-- The numbers of one case on one clock in one round share a line.
-- grain: run_id, reading_id, line, role
SELECT
    r.run_id,                                                             -- Run that printed it.
    r.reading_id,                                                         -- The job within its file.
    s.line,                                                               -- Line in that file.
    s.series_id,                                                          -- Series, which names the case.
    f.clock,                                                              -- gpu or total.
    f.role,                                                               -- develop, pr or change.
    f.round,                                                              -- Round, from 0 for the first attempt.
    f.is_last,                                                            -- Whether this round is the verdict.
    s.raw_value                                                           -- Milliseconds, or percent for a change.
FROM stored_samples AS s
JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted AND r.loader = 'paddle-ops'
JOIN (
    SELECT
        field_id,
        CASE WHEN metric LIKE '%gpu%' THEN 'gpu' ELSE 'total' END AS clock,
        replace(replace(statistic, 'retried_', ''), 'value', 'pr') AS role,
        TRY_CAST(context ->> 'round' AS INTEGER) AS round,
        statistic NOT LIKE 'retried%' AS is_last
    FROM stored_fields
    WHERE metric IN ('gpu_time', 'gpu_time_change', 'total_time', 'total_time_change')
) AS f ON f.field_id = s.field_id
