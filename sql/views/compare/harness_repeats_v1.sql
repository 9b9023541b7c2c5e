-- The repeats that a harness made. A test counts these, unless the file holds only some of them: then the result
-- has another basis, and execution_values has the series.
-- grain: run_id, reading_id, position
SELECT
    r.run_id,                                         -- Run that measured it.
    s.series_id,                                      -- Series that was measured.
    r.reading_id,                                     -- With position, the row of samples that it is.
    s.position,                                       -- Order within the reading, from 0.
    s.raw_value * f.multiplier / f.divisor AS value   -- The value in its base unit.
FROM stored_samples AS s
JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
JOIN stored_fields AS f ON f.field_id = s.field_id AND f.kind = 'repeat' AND f.statistic = 'value'
