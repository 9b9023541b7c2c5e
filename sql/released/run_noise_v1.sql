-- A series' noise as it was known at each run, so that later runs leave a verdict alone. It is the estimate of
-- series_noise for the branch that then had the most runs on that machine. There is no row before one has 6.
-- grain: run_id, series_id
WITH placed AS (
    SELECT run_id, sequence, track, position, dense_rank() OVER (ORDER BY machine) AS machine_key FROM timeline_v1
),
neighbours AS (
    SELECT
        r.series_id, t.track, t.machine_key, t.sequence, r.value,
        row_number() OVER history AS runs,
        lag(r.value, 1) OVER history AS back_1,
        lag(r.value, 2) OVER history AS back_2,
        lag(r.value, 3) OVER history AS back_3
    FROM stored_results AS r
    JOIN placed AS t ON t.run_id = r.run_id
    WINDOW history AS (PARTITION BY r.series_id, t.track ORDER BY t.position, t.sequence)
),
estimates AS (
    SELECT
        series_id, machine_key, sequence, runs,
        100 * avg(
            jitter_v1(back_3, back_2, back_1, value)
            / coalesce(nullif(abs(value) / 4 + abs(back_1) / 4 + abs(back_2) / 4 + abs(back_3) / 4, 0), 1)
        ) OVER (PARTITION BY series_id, track ORDER BY runs ROWS BETWEEN 46 PRECEDING AND CURRENT ROW) AS noise_pct
    FROM neighbours
),
known AS (
    SELECT
        series_id, sequence,
        arg_max(CASE WHEN runs >= 6 THEN noise_pct END, runs * 4294967296 + sequence) OVER (
            PARTITION BY series_id, machine_key ORDER BY sequence ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
        ) AS noise_pct
    FROM estimates
)
SELECT
    r.run_id,     -- The run.
    k.series_id,  -- A series that it measured.
    k.noise_pct   -- Standard deviation from run to run, as a percentage.
FROM known AS k
JOIN runs_v1 AS r ON r.sequence = k.sequence
WHERE k.noise_pct IS NOT NULL
