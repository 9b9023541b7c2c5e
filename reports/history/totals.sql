SELECT
    (SELECT count(*) FROM history_list) AS histories,
    (SELECT count(*) FROM history_list WHERE points > 1) AS drawable,
    (SELECT coalesce(max(points), 0) FROM history_list) AS longest,
    (SELECT max(started_at) FROM history_list) AS newest,
    (SELECT count(*) FROM history_steps) AS steps,
    (SELECT count(*) FROM history_steps WHERE fails_gate) AS regressions,
    (SELECT count(*) FROM history_drifts WHERE fails_gate) AS drifting,
    (SELECT count(*) FROM history_stale) AS stale,
    (SELECT count(*) FROM history_stale WHERE NOT is_muted) AS unmuted_stale
