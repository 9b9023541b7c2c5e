-- Those that stopped last come first.
FROM history_stale ORDER BY is_muted, last_seen_at DESC, benchmark, params, metric, series_id, track LIMIT 300
