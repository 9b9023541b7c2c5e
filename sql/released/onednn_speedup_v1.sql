-- How many times faster a model runs with oneDNN switched on.
-- A model that failed or was timed on one side only keeps its row and has no speedup.
-- grain: run_id, model, batch_size
WITH attempts AS (
    SELECT run_id, benchmark, params, raw_value AS time_us
    FROM samples_v1
    WHERE loader = 'onednn' AND metric = 'latency' AND statistic = 'mean'
    UNION ALL
    SELECT p.run_id, p.benchmark, p.params, NULL AS time_us
    FROM problems_v1 AS p
    JOIN stored_run_readings AS r ON r.run_id = p.run_id AND r.file_id = p.file_id
    WHERE r.loader = 'onednn'
),
timings AS (
    SELECT
        run_id,
        benchmark AS model,
        TRY_CAST(params ->> 'batch_size' AS INTEGER) AS batch_size,
        median(CASE WHEN (params ->> 'onednn') = '0' THEN time_us END) AS vanilla_us,
        median(CASE WHEN (params ->> 'onednn') = '1' THEN time_us END) AS onednn_us
    FROM attempts
    WHERE (params ->> 'onednn') IS NOT NULL
    GROUP BY run_id, benchmark, TRY_CAST(params ->> 'batch_size' AS INTEGER)
)
SELECT
    run_id,                                        -- Run that both timings came from.
    model,                                         -- Graph file name without ".pb".
    batch_size,                                    -- Inputs per inference call.
    vanilla_us,                                    -- Mean latency without oneDNN; the median, if it ran again.
    onednn_us,                                     -- The same with oneDNN.
    vanilla_us / nullif(onednn_us, 0) AS speedup   -- Above 1 means oneDNN is faster.
FROM timings
