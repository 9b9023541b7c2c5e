-- Where a FastDeploy step's time goes, for prefill and decode apart.
-- Four phases run inside post_processing. A step is the sum of the other four, whose shares add up to 100.
-- grain: run_id, execution_id, stage, phase
WITH timed AS (
    SELECT
        run_id,
        execution_id,
        series_id,
        stage,
        min(phase) AS phase,
        count(*) AS steps,
        sum(time_ms) AS total_ms,
        quantile_cont(time_ms, 0.5) AS median_ms,
        quantile_cont(time_ms, 0.9) AS p90_ms,
        quantile_cont(time_ms, 0.99) AS p99_ms,
        max(time_ms) AS max_ms
    FROM fastdeploy_steps_v1
    GROUP BY run_id, execution_id, series_id, stage
),
nested AS (
    SELECT
        *,
        CASE WHEN phase IN ('rebuild_padding', 'compute_logits', 'sampler', 'post_process_hpu')
            THEN 'post_processing' END AS part_of
    FROM timed
)
SELECT
    n.run_id,                      -- Run that measured it.
    execution_id,                  -- The benchmark within that run: see fastdeploy_summary.
    n.series_id,                   -- Series of this phase.
    e.benchmark AS model,          -- Model.
    e.params,                      -- Settings, as JSON.
    stage,                         -- prefill, decode or unknown.
    phase,                         -- Phase of the step.
    part_of,                       -- The phase that contains this one, if any.
    steps,                         -- Times that it was logged, over all cards.
    total_ms / steps AS mean_ms,   -- Mean time.
    median_ms,                     -- Median time.
    p90_ms,                        -- 90th percentile.
    p99_ms,                        -- 99th percentile.
    max_ms,                        -- Longest time.
    total_ms,                      -- Time in all steps.
    100 * total_ms / nullif(sum(CASE WHEN part_of IS NULL THEN total_ms END) OVER (
        PARTITION BY n.run_id, execution_id, stage
    ), 0) AS share_pct             -- Share of the time of this stage's steps.
FROM nested AS n
JOIN stored_series AS e ON e.series_id = n.series_id
