-- The repeats that a harness made. A test counts these, unless the file holds only some of them: then the result
-- has another basis, and execution_values has the series. Choosing the contents first spares reading every sample.
-- grain: content_id, position
SELECT
    s.content_id,                                     -- The samples of one execution, which copies of a file share.
    s.position,                                       -- Order among them, from 0.
    s.series_id,                                      -- Series that was measured.
    s.raw_value * f.multiplier / f.divisor AS value   -- The value in its base unit.
FROM stored_samples AS s
JOIN stored_fields AS f ON f.field_id = s.field_id AND f.kind = 'repeat' AND f.statistic = 'value'
