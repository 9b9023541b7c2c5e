-- Every run against its baseline, with the numbers and verdicts of bench compare. run_baselines says which runs
-- the baseline is; a run that has none has no rows. Filter on run_id or run to compute only that run.
-- grain: run_id, series_id
WITH joined AS (
    SELECT
        t.*, r.started_at, e.benchmark, e.params, e.metric, e.unit, e.better,
        comparison_threshold_v1(NULL, e.threshold_pct) AS threshold_pct, n.noise_pct, f.failure
    FROM baseline_tests_v1 AS t
    JOIN runs_v1 AS r ON r.run_id = t.run_id
    JOIN series_v1 AS e ON e.series_id = t.series_id
    LEFT JOIN machine_noise_v1 AS n ON n.series_id = t.series_id AND n.machine IS NOT DISTINCT FROM r.machine
    LEFT JOIN run_failures_v1 AS f ON f.run_id = t.run_id AND f.benchmark = e.benchmark AND f.params = e.params
)
SELECT
    run_id,                                     -- The run.
    run,                                        -- Its name.
    started_at,                                 -- Its start time in UTC.
    CASE WHEN baseline IS NULL THEN 'previous' ELSE 'pinned' END AS baseline_source,  -- pinned or previous.
    baseline,                                   -- Name of the pinned baseline.
    base_run_id,                                -- The baseline's run that measured the series, or one of them.
    series_id,                                  -- A series that the run or its baseline measured.
    benchmark,                                  -- Name of the benchmark or model.
    params,                                     -- Settings, as a JSON object of text values.
    metric,                                     -- What was measured.
    unit,                                       -- Base unit of base and new.
    better,                                     -- lower, higher, or NULL if unknown or descriptive.
    base,                                       -- Median of the baseline's repeats.
    new,                                        -- Median of the run's.
    pct_change_v1(base, new) AS change_pct,     -- Above 0 means that the number rose, for better or worse.
    change_bucket_v1(pct_change_v1(base, new)) AS bucket,  -- The bucket of that change: see change_buckets.
    speedup_v1(better, base, new) AS speedup,   -- Above 1 is better.
    n_base,                                     -- Repeats in the baseline.
    n_new,                                      -- Repeats in the run.
    p_value,                                    -- Two-sided Mann-Whitney p; NULL with under 4 repeats a side.
    threshold_pct,                              -- Smallest change that counted.
    comparison_basis_v1(base, new, p_value, noise_pct) AS basis,  -- test, noise or threshold.
    comparison_verdict_v1(base, new, better, failure, p_value, noise_pct, threshold_pct)
        AS verdict,                             -- regressed, improved, unchanged, changed, added, removed, failed.
    failure                                     -- Why the benchmark failed.
FROM joined
