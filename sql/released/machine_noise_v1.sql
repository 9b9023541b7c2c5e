-- The noise that a comparison of these runs allows each series on a machine: run_noise as of the newest of them.
-- With none, as for a pull request's files that are not stored, it is today's.
-- parameters: run_ids
-- grain: series_id, machine
WITH newest AS (
    SELECT max(sequence) AS until FROM runs_v1 WHERE run_id IN (SELECT unnest(CAST(run_ids AS BIGINT[])))
)
SELECT
    series_id,                                -- The series.
    machine,                                  -- The machine label.
    arg_max(noise_pct, sequence) AS noise_pct -- Standard deviation from run to run, as a percentage.
FROM run_noise_v1
JOIN runs_v1 USING (run_id)
CROSS JOIN newest
WHERE sequence <= coalesce(until, sequence)
GROUP BY series_id, machine
