-- The noise that a comparison allows a series on a machine: that of the branch with the longest history.
-- grain: series_id, machine
SELECT
    series_id,  -- The series.
    machine,    -- The machine label.
    noise_pct   -- Standard deviation from run to run, as a percentage.
FROM series_noise_v1
WHERE noise_pct IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY series_id, machine ORDER BY runs DESC, noise_pct DESC) = 1
