-- Every level change: open regressions first, then the newest and the largest.
SELECT * EXCLUDE (track)
FROM history_steps
ORDER BY NOT fails_gate, started_at DESC, abs(change_pct) DESC NULLS FIRST, series_id, track, point
