-- One figure for each series in each run: the median of its raw values, else the tool's own summary.
-- grain: run_id, series_id
SELECT
    r.run_id,     -- Run that measured it.
    r.series_id,  -- Series that was measured.
    e.benchmark,  -- Name of the benchmark or model.
    e.params,     -- Settings, as a JSON object of text values.
    e.metric,     -- What was measured.
    e.unit,       -- Base unit of value, mean, min, max and stddev.
    e.better,     -- lower, higher, or NULL if unknown or descriptive.
    r.n,          -- Raw values behind it; for a summary the count that the tool reports, else the summaries.
    r.value,      -- The median, or the nearest thing that the file has: see basis.
    r.mean,       -- Mean.
    r.min,        -- Smallest value.
    r.max,        -- Largest value.
    r.stddev,     -- Sample standard deviation.
    r.basis       -- repeats, observations, reported_median, reported_value, reported_mean or reported_min.
FROM stored_results AS r
JOIN series_v1 AS e ON e.series_id = r.series_id
