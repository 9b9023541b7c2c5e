-- Mean energy of one inference of each model in the stacked-layer energy logs.
-- A stacked model keeps its "_stackedN" here, so a bare name is depth 1.
-- grain: run_id, model, device
WITH means AS (
    SELECT
        run_id,
        benchmark,
        params ->> 'device' AS device,
        CAST(params ->> 'depth' AS INTEGER) AS depth,
        avg(value) AS energy_j
    FROM samples_v1
    WHERE loader = 'stacked-layers' AND metric = 'energy' AND statistic = 'mean'
    GROUP BY run_id, benchmark, params
)
SELECT
    run_id,                            -- Run that measured it.
    CASE WHEN depth = 1 THEN benchmark ELSE benchmark || '_stacked' || depth END AS model,  -- Model, as in the log.
    benchmark AS base_model,           -- Without "_stackedN": the model of stacked_timings.
    device,                            -- Accelerator that ran it.
    depth,                             -- How many times the layer is repeated.
    energy_j,                          -- Joules an inference.
    energy_j = 0 AS below_resolution   -- Whether the meter read nothing, so that the true energy is unknown.
FROM means
