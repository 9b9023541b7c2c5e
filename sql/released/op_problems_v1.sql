-- What Paddle's checker said went wrong with a case, in any round, and changes that it could not compute.
-- grain: run_id, reading_id, position
SELECT
    r.run_id,                                                -- Run that printed it.
    r.reading_id,                                            -- The job within its file.
    p.position,                                              -- Order within that file's problems.
    r.path,                                                  -- File that it is in.
    p.line,                                                  -- Line in that file.
    replace(p.kind, 'retried_', '') AS kind,                 -- speed, accuracy, unparsed, no_gpu_change, no_total_change.
    p.kind NOT LIKE 'retried%' AS is_last,                   -- Whether this round is the verdict.
    p.benchmark AS op,                                       -- Operator.
    p.params,                                                -- The case's settings, as JSON.
    op_title_v1(p.benchmark, p.params) AS title              -- The case as the checker names it.
FROM stored_problems AS p
JOIN stored_run_readings AS r ON r.reading_id = p.reading_id AND r.counted AND r.loader = 'paddle-ops'
WHERE replace(p.kind, 'retried_', '') IN ('speed', 'accuracy', 'unparsed', 'no_gpu_change', 'no_total_change')
