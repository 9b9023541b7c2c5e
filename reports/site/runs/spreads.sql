-- Histograms of the 6 series with most samples, in each of the newest 50 runs that kept enough of them.
-- A series whose largest sample is over 30 times its smallest is binned on a log scale.
WITH chosen AS (
    SELECT
        run_id, series_id, sequence, benchmark, params, metric, unit, n, value AS median, basis,
        min > 0 AND max > 30 * min AS log,
        CASE WHEN log THEN ln(min) ELSE min END AS low,
        least(40, CAST(ceil(2 * sqrt(n)) AS INTEGER)) AS bins,
        (CASE WHEN log THEN ln(max) ELSE max END - low) / bins AS width,
        row_number() OVER (PARTITION BY run_id ORDER BY n DESC, benchmark, params, metric, series_id) AS rank,
        count(*) OVER (PARTITION BY run_id) AS candidates,
        dense_rank() OVER (ORDER BY sequence DESC) AS age
    FROM results_v1
    JOIN site_runs USING (run_id)
    WHERE n >= 10 AND basis IN ('repeats', 'observations') AND max > min AND max < 1e100 AND min > -1e100
    QUALIFY rank <= 6 AND age <= 50
),
binned AS (
    SELECT
        run_id,
        series_id,
        least(bins - 1, greatest(0, floor((CASE WHEN log THEN ln(s.value) ELSE s.value END - low) / width))) AS bin,
        count(*) AS samples
    FROM samples_v1 AS s
    JOIN chosen AS c USING (run_id, series_id)
    WHERE s.kind || 's' = c.basis AND s.statistic = 'value'
    GROUP BY ALL
)
SELECT c.*, list({
    'low': CASE WHEN log THEN exp(low + bin * width) ELSE low + bin * width END,
    'high': CASE WHEN log THEN exp(low + (bin + 1) * width) ELSE low + (bin + 1) * width END,
    'samples': samples
} ORDER BY bin) AS histogram
FROM chosen AS c
JOIN binned USING (run_id, series_id)
GROUP BY ALL
ORDER BY run_id, rank
