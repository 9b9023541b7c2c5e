FROM history_drifts
ORDER BY NOT is_open, verdict <> 'regressed', ended_at DESC, abs(change_pct) DESC NULLS FIRST, series_id, track, first_point
