-- Mean time of one inference for each depth of a stacked-layer model.
-- grain: run_id, mode, model, device, depth
SELECT
    run_id,                                         -- Run that measured it.
    params ->> 'mode' AS mode,                      -- single, batch, first_batch or async.
    benchmark AS model,                             -- Model name without "_stackedN".
    params ->> 'device' AS device,                  -- Accelerator that ran it.
    CAST(params ->> 'depth' AS INTEGER) AS depth,   -- How many times the layer is repeated.
    avg(value) AS time_s                            -- Mean time; the mean of the means if the log repeats the case.
FROM samples_v1
WHERE loader = 'stacked-layers' AND metric = 'latency' AND statistic = 'mean'
GROUP BY run_id, benchmark, params
