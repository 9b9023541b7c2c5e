-- Each Paddle case on each clock in every retry round. op_changes has only the verdicts.
-- grain: run_id, reading_id, line
WITH lines AS (
    SELECT
        run_id, reading_id, line, clock, round, is_last,
        min(series_id) AS series_id,
        max(CASE WHEN role = 'develop' THEN raw_value END) AS develop_ms,
        max(CASE WHEN role = 'pr' THEN raw_value END) AS pr_ms,
        max(CASE WHEN role = 'change' THEN raw_value END) AS change_pct
    FROM op_numbers_v1
    GROUP BY run_id, reading_id, line, clock, round, is_last
),
cases AS (
    SELECT
        l.run_id, l.reading_id, l.line, l.clock, l.round, l.is_last, l.develop_ms, l.pr_ms, l.change_pct,
        e.benchmark AS op, e.params
    FROM lines AS l
    JOIN stored_series AS e ON e.series_id = l.series_id
    UNION ALL
    -- When neither side was measured, the line has a problem and no numbers.
    SELECT
        p.run_id, p.reading_id, p.line, CASE WHEN p.kind = 'no_gpu_change' THEN 'gpu' ELSE 'total' END AS clock,
        NULL AS round, p.is_last, NULL AS develop_ms, NULL AS pr_ms, NULL AS change_pct, p.op, p.params
    FROM op_problems_v1 AS p
    WHERE p.kind LIKE 'no%'
        AND NOT EXISTS (SELECT 1 FROM op_numbers_v1 AS n WHERE n.reading_id = p.reading_id AND n.line = p.line)
)
SELECT
    run_id,                                             -- Run that measured it.
    op_title_v1(op, params) AS title,                   -- The case as the checker names it.
    op,                                                 -- Operator.
    TRY_CAST(params ->> 'config' AS INTEGER) AS config, -- Number of the operator's configuration.
    params ->> 'direction' AS direction,                -- forward or backward.
    params ->> 'parameters' AS parameters,              -- Inputs and attributes, one a line.
    clock,                                              -- gpu or total.
    round,                                              -- Round, from 0; NULL if neither side was measured.
    is_last,                                            -- Whether this round is the verdict.
    develop_ms,                                         -- Time of one iteration on develop; NULL if not measured.
    pr_ms,                                              -- The same with the pull request.
    change_pct,                                         -- The change as printed. Positive is slower.
    change_bucket_v1(change_pct) AS bucket,             -- See change_buckets.
    params,                                             -- The case's settings, as JSON.
    reading_id,                                         -- The job within its file.
    line                                                -- Line in that file.
FROM cases
