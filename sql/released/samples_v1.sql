-- Every number that was loaded, as printed and in base units, with the line that it came from.
-- grain: run_id, reading_id, position
SELECT
    r.run_id,                                          -- Run that measured it.
    s.series_id,                                       -- Series that it belongs to.
    e.benchmark,                                       -- Name of the benchmark or model.
    e.params,                                          -- Settings, as a JSON object of text values.
    e.metric,                                          -- What was measured.
    e.unit,                                            -- Base unit of value.
    e.better,                                          -- lower, higher, or NULL if unknown or descriptive.
    s.raw_value * f.multiplier / f.divisor AS value,   -- The number in its base unit.
    s.raw_value,                                       -- The number as printed.
    f.raw_unit,                                        -- The unit as printed.
    f.kind,                                            -- repeat, observation (within one execution) or summary.
    f.statistic,                                       -- value, or which summary it is: mean, median, min and so on.
    s.n,                                               -- How many values a summary covers, if the tool says.
    f.context,                                         -- Circumstances of this sample, as JSON; usually NULL.
    r.path,                                            -- File that it came from.
    s.line,                                            -- Line in that file, from 1.
    r.loader,                                          -- Loader that read it.
    r.reading_id,                                      -- The part of that file that holds this execution.
    s.position                                         -- Order within the reading, from 0.
FROM stored_samples AS s
JOIN stored_run_readings AS r ON r.content_id = s.content_id AND r.counted
JOIN stored_fields AS f ON f.field_id = s.field_id
JOIN series_v1 AS e ON e.series_id = s.series_id
