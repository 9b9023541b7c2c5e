-- Every run against its baseline, with the numbers and verdicts of bench compare. run_baselines says which runs
-- the baseline is; a run that has none has only its failures. Noise is as it was known at the run, but thresholds
-- and directions are today's. Filter on run_id or run to test only that run.
-- grain: run_id, benchmark, params, series_id
WITH tested AS (
    SELECT
        t.run_id, t.run, t.baseline, CASE WHEN t.baseline IS NULL THEN 'previous' ELSE 'pinned' END AS baseline_source,
        t.base_run_id, t.series_id, e.benchmark, e.params, e.metric, e.unit, e.better, t.base, t.new, t.n_base, t.n_new,
        t.p_value, comparison_threshold_v1(NULL, e.threshold_pct) AS threshold_pct, n.noise_pct,
        coalesce(f.failure, CASE WHEN t.base_run_id IS NOT NULL AND was.loss IS NULL THEN l.loss END) AS failure
    FROM baseline_tests_v1 AS t
    JOIN series_v1 AS e ON e.series_id = t.series_id
    LEFT JOIN run_noise_v1 AS n ON n.run_id = t.run_id AND n.series_id = t.series_id
    LEFT JOIN run_failures_v1 AS f ON f.run_id = t.run_id AND f.benchmark = e.benchmark AND f.params = e.params
    LEFT JOIN run_losses_v1 AS l ON l.run_id = t.run_id AND l.benchmark = e.benchmark AND l.params = e.params
    LEFT JOIN run_losses_v1 AS was ON was.run_id = t.base_run_id AND was.benchmark = e.benchmark AND was.params = e.params
),
-- A failure stands on the rows of its benchmark's series. With none on either side, it has a row of its own.
failures AS (
    SELECT
        f.run_id, f.benchmark, f.params, f.failure, min(b.baseline) AS baseline, min(b.baseline_source) AS baseline_source
    FROM run_failures_v1 AS f
    LEFT JOIN run_baselines_v1 AS b ON b.run_id = f.run_id
    LEFT JOIN series_v1 AS e ON e.benchmark = f.benchmark AND e.params = f.params
    LEFT JOIN stored_results AS theirs ON theirs.run_id = b.base_run_id AND theirs.series_id = e.series_id
    LEFT JOIN stored_results AS own ON own.run_id = b.run_id AND own.series_id = e.series_id
    GROUP BY f.run_id, f.benchmark, f.params, f.failure
    HAVING count(theirs.run_id) + count(own.run_id) = 0
),
outcomes AS (
    SELECT * FROM tested
    UNION ALL
    SELECT
        f.run_id, r.run, baseline, baseline_source, NULL, NULL, benchmark, params, NULL, NULL, NULL, NULL, NULL, 0, 0,
        NULL, NULL, NULL, failure
    FROM failures AS f
    JOIN runs_v1 AS r ON r.run_id = f.run_id
),
judged AS (
    SELECT
        o.*, r.started_at, judged_by_v1(base, new, p_value, noise_pct) AS judged_by,
        comparison_verdict_v1(base, new, better, failure, p_value, noise_pct, threshold_pct) AS verdict
    FROM outcomes AS o
    JOIN runs_v1 AS r ON r.run_id = o.run_id
)
SELECT
    run_id,                                     -- The run.
    run,                                        -- Its name.
    started_at,                                 -- Its start time in UTC.
    baseline_source,                            -- pinned or previous; NULL for a failure in a run with no baseline.
    baseline,                                   -- Name of the pinned baseline.
    base_run_id,                                -- The baseline's run that measured the series, or one of them.
    series_id,                                  -- A series of the run or its baseline; NULL for a failure with none.
    benchmark,                                  -- Name of the benchmark or model, or the file if all of it failed.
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
    CASE WHEN judged_by = 'noise' THEN noise_pct END AS noise_pct,  -- The run-to-run noise, where that judged it.
    judged_by,                                  -- test, noise or threshold.
    verdict,                                    -- regressed, improved, unchanged, changed, added, removed, failed.
    failure,                                    -- Why it failed; also if it lost requests and the baseline did not.
    fails_gate_v1(verdict, better) AS fails_gate  -- Whether it stops a merge.
FROM judged
