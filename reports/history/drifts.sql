FROM history_drifts
ORDER BY muted, verdict <> 'regressed', ended_at DESC, abs(drift_pct) DESC NULLS FIRST, series_id, track, first_point
