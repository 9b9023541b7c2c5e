-- The level changes of the histories that are drawn.
FROM history_steps SEMI JOIN history_charted USING (series_id, track) ORDER BY series_id, track, point
