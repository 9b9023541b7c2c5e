-- The first of the level changes, in the order of rows.sql.
FROM history_steps
ORDER BY NOT fails_gate, started_at DESC, abs(change_pct) DESC NULLS FIRST, series_id, track, point
LIMIT 300
