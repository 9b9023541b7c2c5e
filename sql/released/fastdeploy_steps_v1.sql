-- Each timed phase of each step in FastDeploy's profile logs.
-- A decode step holds one token for each sequence, so a step with more tokens than the server's 128 sequences, and
-- than the client's concurrency, is prefill.
-- grain: run_id, execution_id, position
WITH fields AS (
    SELECT
        field_id,
        substring(metric, 1, length(metric) - length('_time')) AS phase,
        TRY_CAST(context ->> 'tokens' AS BIGINT) AS tokens,
        TRY_CAST(context ->> 'pid' AS BIGINT) AS pid
    FROM stored_fields
    WHERE kind = 'observation' AND raw_unit = 'ms' AND metric LIKE '%time'
),
limits AS (
    SELECT series_id, greatest(128, coalesce(TRY_CAST(params ->> 'max_concurrency' AS BIGINT), 0)) AS sequences
    FROM stored_series
    WHERE metric LIKE '%time' AND params LIKE '%"tool":"fastdeploy"%'
)
SELECT
    r.run_id,                -- Run that measured it.
    r.execution_id,          -- The benchmark within that run: see fastdeploy_summary.
    s.series_id,             -- Series of this phase.
    s.position,              -- Order within the profile log, from 0.
    s.line,                  -- Line in the profile log.
    f.phase,                 -- prepare_inputs, model, post_processing, step_paddle, or one inside post_processing.
    CASE WHEN f.tokens > l.sequences THEN 'prefill' WHEN f.tokens IS NOT NULL THEN 'decode' ELSE 'unknown' END
        AS stage,            -- prefill, decode, or unknown if the line has no token count.
    f.tokens,                -- Tokens in the step.
    f.pid,                   -- Process that logged it; one for each card.
    s.raw_value AS time_ms   -- Time of the phase.
FROM stored_samples AS s
JOIN fields AS f ON f.field_id = s.field_id
JOIN limits AS l ON l.series_id = s.series_id
JOIN stored_run_readings AS r ON r.content_id = s.content_id
WHERE r.counted AND r.loader = 'fastdeploy-profile'
