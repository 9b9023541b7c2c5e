-- Every level change: open regressions first, then the newest and the largest.
SELECT * EXCLUDE (track, is_open_regression)
FROM history_steps
ORDER BY NOT is_open_regression, started_at DESC, abs(change_pct) DESC NULLS FIRST, series_id, track, point
