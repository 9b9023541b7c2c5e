-- The smallest change in percent that matters: the one asked for, else the series' own, else 5.
-- parameters: asked_pct, own_pct
CAST(coalesce(asked_pct, own_pct, 5) AS DOUBLE)
