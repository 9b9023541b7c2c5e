-- The definition of a result. Loads store these rows; query results, which is much faster.
-- Repeats come before observations. Raw values are used unless the tool says that it took more than the file
-- holds; then its summaries are. Several summaries of one series in one run give their median.
-- grain: run_id, series_id
WITH numbers AS NOT MATERIALIZED (
    SELECT r.run_id, s.series_id, f.kind, f.statistic, s.raw_value * f.multiplier / f.divisor AS value, s.n
    FROM stored_samples AS s
    JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
    JOIN stored_fields AS f ON f.field_id = s.field_id
),
by_kind AS (
    SELECT
        run_id,
        series_id,
        kind = 'repeat' AS is_repeat,
        count(*) AS n,
        median(value) AS median,
        avg(value) AS mean,
        min(value) AS min,
        max(value) AS max,
        -- Squaring a number near the limit of a double would fail the query.
        stddev_samp(CASE WHEN abs(value) < 1e150 THEN value END) AS stddev
    FROM numbers
    WHERE kind <> 'summary' AND statistic = 'value'
    GROUP BY run_id, series_id, kind = 'repeat'
),
measured AS (
    SELECT * FROM by_kind WHERE is_repeat
    UNION ALL
    SELECT * FROM by_kind AS o
    WHERE NOT is_repeat AND NOT EXISTS (
        SELECT 1 FROM by_kind AS r WHERE r.is_repeat AND r.run_id = o.run_id AND r.series_id = o.series_id
    )
),
by_statistic AS (
    SELECT
        run_id, series_id, statistic, count(*) AS held, sum(n) AS claimed, median(value) AS middle,
        CASE statistic
            WHEN 'min' THEN min(value)
            WHEN 'max' THEN max(value)
            WHEN 'stddev' THEN CASE WHEN count(*) = 1 THEN max(value) END
            ELSE avg(value)
        END AS overall,
        CASE statistic WHEN 'median' THEN 1 WHEN 'value' THEN 2 WHEN 'mean' THEN 3 WHEN 'min' THEN 4 END AS preference
    FROM numbers
    WHERE kind = 'summary' AND statistic IN ('median', 'value', 'mean', 'min', 'max', 'stddev')
    GROUP BY run_id, series_id, statistic
),
reported AS (
    SELECT
        run_id,
        series_id,
        min(preference) AS preference,
        max(claimed) AS claimed,
        arg_min(held, preference) AS held,
        arg_min(middle, preference) AS value,
        max(CASE WHEN statistic = 'value' THEN overall END) AS mean_value,
        max(CASE WHEN statistic = 'mean' THEN overall END) AS mean,
        max(CASE WHEN statistic = 'min' THEN overall END) AS min,
        max(CASE WHEN statistic = 'max' THEN overall END) AS max,
        max(CASE WHEN statistic = 'stddev' THEN overall END) AS stddev
    FROM by_statistic
    GROUP BY run_id, series_id
    HAVING min(preference) IS NOT NULL
)
SELECT
    m.run_id,     -- Run that measured it.
    m.series_id,  -- Series that was measured.
    m.n,          -- Values behind it.
    m.median AS value,  -- Median, or what basis names.
    m.mean,       -- Mean.
    m.min,        -- Smallest value.
    m.max,        -- Largest value.
    m.stddev,     -- Sample standard deviation.
    CASE WHEN m.is_repeat THEN 'repeats' ELSE 'observations' END AS basis  -- What value was taken from.
FROM measured AS m
WHERE NOT EXISTS (SELECT 1 FROM reported AS r WHERE r.run_id = m.run_id AND r.series_id = m.series_id AND r.claimed > m.n)
UNION ALL
SELECT
    r.run_id, r.series_id, CAST(coalesce(r.claimed, r.held) AS BIGINT), r.value,
    coalesce(r.mean, CASE WHEN r.preference = 2 THEN r.mean_value END), r.min, r.max, r.stddev,
    CASE r.preference
        WHEN 1 THEN 'reported_median' WHEN 2 THEN 'reported_value' WHEN 3 THEN 'reported_mean' ELSE 'reported_min'
    END
FROM reported AS r
WHERE NOT EXISTS (
    SELECT 1 FROM measured AS m WHERE m.run_id = r.run_id AND m.series_id = r.series_id AND m.n >= coalesce(r.claimed, 0)
)
