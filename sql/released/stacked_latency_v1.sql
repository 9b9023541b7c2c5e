-- The fixed overhead of an inference, taking time = overhead + depth * layer time.
-- overhead_s weighs depths 1, 3 and 8 (or 1 and 3) as the study that defined the format does. That hides a poor
-- fit, so the least-squares line over all depths is given too. A time of 0 is no measurement.
-- grain: run_id, mode, model, device
WITH measured AS (
    SELECT run_id, mode, model, device, depth, CASE WHEN time_s BETWEEN 1e-100 AND 1e100 THEN time_s END AS t
    FROM stacked_timings_v1
),
depths AS (
    SELECT
        run_id,
        mode,
        model,
        device,
        count(t) AS depths,
        max(CASE WHEN depth = 1 THEN t END) AS t1,
        max(CASE WHEN depth = 3 THEN t END) AS t3,
        max(CASE WHEN depth = 8 THEN t END) AS t8,
        CASE WHEN count(t) > 1 THEN regr_intercept(t, depth) END AS fit_overhead_s,
        CASE WHEN count(t) > 1 THEN regr_slope(t, depth) END AS fit_layer_s,
        CASE WHEN count(t) > 1 THEN regr_r2(t, depth) END AS fit_r2
    FROM measured
    GROUP BY run_id, mode, model, device
),
overheads AS (
    SELECT
        *,
        CASE
            WHEN t8 IS NULL THEN ((t1 * 3 - t3) / 2 + (t1 - t3 / 3) * 3 / 2) / 2
            ELSE ((t1 - t8 / 8) * 8 / 14 + (t1 - t3 / 3) * 3 / 4 + ((t1 * 8 - t8) - (t1 * 3 - t3) * 3)) / 2
        END AS overhead_s
    FROM depths
),
layers AS (
    SELECT
        *,
        CASE
            WHEN overhead_s < 0 THEN 'negative'
            WHEN overhead_s >= t1 THEN 'exceeds_runtime'
            WHEN overhead_s >= 0 THEN 'ok'
        END AS estimate,
        CASE
            WHEN t8 IS NULL THEN ((t1 - overhead_s) * 4 + (t3 - overhead_s) / 3) / 5
            ELSE ((t1 - overhead_s) * 8 + (t3 - overhead_s) / 3 + (t8 - overhead_s) / 8) / 10
        END AS layer_s
    FROM overheads
)
SELECT
    run_id,                                 -- Run that measured it.
    mode,                                   -- single, batch, first_batch or async.
    model,                                  -- Model name without "_stackedN".
    device,                                 -- Accelerator that ran it.
    overhead_s,                             -- Estimated overhead, usable or not; NULL without depths 1 and 3.
    estimate,                               -- ok, negative, or exceeds_runtime (not below the one-layer time).
    1 / nullif(layer_s + overhead_s, 0) AS throughput_fps,  -- One-layer inferences a second, from all depths.
    CASE WHEN estimate = 'ok' THEN 1 / nullif(layer_s, 0) END AS overhead_free_fps,  -- The same with no overhead.
    1 / t1 AS raw_fps_1,                    -- Inferences a second at depth 1.
    1 / t3 AS raw_fps_3,                    -- Inferences a second at depth 3.
    1 / t8 AS raw_fps_8,                    -- Inferences a second at depth 8.
    t1 AS one_layer_s,                      -- Mean time at depth 1.
    depths,                                 -- How many depths were measured.
    fit_overhead_s,                         -- Intercept of the least-squares line.
    fit_layer_s,                            -- Its slope: the time of one more layer.
    fit_r2                                  -- Share of the variance that the line explains; 1 with two depths.
FROM layers
