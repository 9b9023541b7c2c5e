FROM history_charted ORDER BY rank
