-- The definition of a result. Loads store these rows; query results, which is much faster.
-- Repeats come before observations. Raw values are used unless the tool says that it took more than the file
-- holds; then its summaries are. Several summaries of one series in one run give their median.
-- grain: run_id, series_id
WITH numbers AS (
    SELECT
        r.run_id,
        s.series_id,
        CASE WHEN f.kind = 'summary' THEN f.statistic ELSE f.kind END AS role,
        s.raw_value * f.multiplier / f.divisor AS value,
        s.n
    FROM stored_samples AS s
    JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
    JOIN stored_fields AS f ON f.field_id = s.field_id
    WHERE f.statistic = 'value' OR f.kind = 'summary' AND f.statistic IN ('median', 'mean', 'min', 'max', 'stddev')
),
by_role AS (
    SELECT
        run_id,
        series_id,
        role,
        count(*) AS held,
        sum(n) AS claimed,
        median(value) AS middle,
        avg(value) AS mean,
        min(value) AS least,
        max(value) AS greatest,
        -- Squaring a number near the limit of a double would fail the query.
        stddev_samp(CASE WHEN abs(value) < 1e150 THEN value END) AS stddev
    FROM numbers
    GROUP BY run_id, series_id, role
),
with_summaries AS (
    SELECT
        *,
        role IN ('repeat', 'observation') AS is_raw,
        max(claimed) OVER series AS reported_n,
        max(CASE WHEN role = 'mean' THEN mean END) OVER series AS reported_mean,
        max(CASE WHEN role = 'min' THEN least END) OVER series AS reported_min,
        max(CASE WHEN role = 'max' THEN greatest END) OVER series AS reported_max,
        max(CASE WHEN role = 'stddev' AND held = 1 THEN middle END) OVER series AS reported_stddev
    FROM by_role
    WINDOW series AS (PARTITION BY run_id, series_id)
)
SELECT
    run_id,                                                                   -- Run that measured it.
    series_id,                                                                -- Series that was measured.
    CAST(CASE WHEN is_raw THEN held ELSE coalesce(reported_n, held) END AS BIGINT) AS n,  -- Values behind it.
    middle AS value,                                                          -- Median, or what basis names.
    CASE WHEN is_raw OR role = 'value' THEN coalesce(CASE WHEN NOT is_raw THEN reported_mean END, mean)
        ELSE reported_mean END AS mean,                                       -- Mean.
    CASE WHEN is_raw THEN least ELSE reported_min END AS min,                 -- Smallest value.
    CASE WHEN is_raw THEN greatest ELSE reported_max END AS max,              -- Largest value.
    CASE WHEN is_raw THEN stddev ELSE reported_stddev END AS stddev,          -- Sample standard deviation.
    CASE WHEN is_raw THEN role || 's' ELSE 'reported_' || role END AS basis   -- What value was taken from.
FROM with_summaries
WHERE role NOT IN ('max', 'stddev')
QUALIFY row_number() OVER (
    PARTITION BY run_id, series_id
    ORDER BY
        is_raw AND held < coalesce(reported_n, 0),
        list_position(['repeat', 'observation', 'median', 'value', 'mean', 'min'], role)
) = 1
