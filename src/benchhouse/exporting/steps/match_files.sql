-- After list_both: finds the files that both sides tell of, and whose version stands. It changes no stored table.
-- Expects the variable registry, and needed_samples for the export's lone readings.

-- Two warehouses can each have read a log while it grew. Hashes cannot show that, so the samples must.
CREATE OR REPLACE TEMP TABLE grown AS
WITH numbers AS MATERIALIZED (
    SELECT
        theirs, file_id, path, length, lines, position,
        (loader, ordinal, setting, position, series_id, raw_value, line) AS number
    FROM (SELECT *, false AS theirs FROM stored_samples UNION ALL SELECT *, true FROM needed_samples)
    JOIN lone_readings USING (theirs, content_id)
),
alike AS (
    SELECT DISTINCT a.theirs, a.file_id, b.file_id AS other_id
    FROM numbers AS a
    JOIN numbers AS b ON a.path = b.path AND a.number = b.number AND a.theirs <> b.theirs
    WHERE a.position = 0 AND b.position = 0 AND a.length < b.length AND a.lines < b.lines
)
SELECT p.theirs, p.file_id, p.other_id
FROM alike AS p
JOIN numbers AS a ON a.file_id = p.file_id
JOIN numbers AS b ON b.file_id = p.other_id AND b.number = a.number
JOIN (SELECT file_id, sum(samples) AS samples FROM both_readings GROUP BY file_id) AS held ON held.file_id = p.file_id
GROUP BY p.theirs, p.file_id, p.other_id
HAVING count(*) = min(held.samples);

-- A file that is read again, because it grew or was forced, keeps the time at which it was first loaded.
-- A negative registry marks a file of which a selection took only some runs.
CREATE OR REPLACE TEMP TABLE beaten AS
WITH loaded AS (
    SELECT *, (length, coalesce(forced_at, '-infinity'), abs(registry) = getvariable('registry'),
        -epoch_us(loaded_at), ctime_ns) AS strength
    FROM both_files WHERE outcome = 'loaded'
),
rivals AS (
    SELECT a.theirs, a.file_id, b.file_id AS other_id FROM loaded AS a JOIN loaded AS b USING (file_id)
    WHERE a.theirs <> b.theirs
    UNION SELECT a.theirs, a.file_id, b.file_id FROM loaded AS a JOIN loaded AS b USING (path, loaded_at)
    WHERE a.theirs <> b.theirs
    UNION FROM grown
)
SELECT
    a.theirs, a.file_id, b.file_id AS winner_id, abs(a.registry) = abs(b.registry) AS same_loaders,
    a.file_id = b.file_id AND same_loaders AND a.forced_at IS NOT DISTINCT FROM b.forced_at AS is_twin
FROM rivals AS r
JOIN loaded AS a USING (theirs, file_id)
JOIN loaded AS b ON b.theirs <> r.theirs AND b.file_id = r.other_id
WHERE b.strength > a.strength OR b.strength = a.strength AND a.theirs = (abs(a.registry) = abs(b.registry))
QUALIFY row_number() OVER (PARTITION BY a.theirs, a.file_id ORDER BY b.strength DESC, b.file_id) = 1;

-- The reading that stands for each one of a beaten file: that of the same execution, else that in the same place.
CREATE OR REPLACE TEMP TABLE heirs AS
WITH old AS (SELECT r.*, b.winner_id FROM both_readings AS r JOIN beaten AS b USING (theirs, file_id)),
by_key AS (
    SELECT o.theirs, o.reading_id, n.reading_id AS heir_id
    FROM old AS o
    JOIN both_readings AS n ON n.theirs <> o.theirs AND n.file_id = o.winner_id AND n.execution_key = o.execution_key
    QUALIFY row_number() OVER (PARTITION BY o.theirs, o.reading_id ORDER BY n.reading_id <> o.reading_id, heir_id) = 1
),
by_place AS (
    SELECT o.theirs, o.reading_id, n.reading_id
    FROM (FROM old ANTI JOIN by_key USING (theirs, reading_id)) AS o
    JOIN both_readings AS n
        ON n.theirs <> o.theirs AND n.file_id = o.winner_id AND n.loader = o.loader AND n.ordinal = o.ordinal
    WHERE (o.theirs, n.reading_id) NOT IN (SELECT (theirs, heir_id) FROM by_key)
)
SELECT theirs, reading_id, heir_id, execution_key, occasion, removed_at
FROM (FROM by_key UNION ALL FROM by_place)
JOIN old USING (theirs, reading_id);

-- Twins can hold different readings of one file: a selection's, or the entries that were new to that warehouse.
CREATE OR REPLACE TEMP TABLE standing_readings AS
SELECT r.*
FROM both_readings AS r
LEFT JOIN beaten AS b USING (theirs, file_id)
LEFT JOIN heirs AS h USING (theirs, reading_id)
WHERE b.winner_id IS NULL OR h.heir_id IS NULL AND (
    b.is_twin OR (NOT r.theirs, b.winner_id) IN (SELECT (theirs, file_id) FROM both_files WHERE registry < 0)
);
