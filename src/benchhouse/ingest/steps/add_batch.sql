-- Takes in one batch. Samples go straight to their table, so that memory does not grow with the load.
INSERT INTO new_files BY NAME SELECT * FROM batch_files;
INSERT INTO new_readings BY NAME SELECT * FROM batch_readings;
INSERT INTO new_problems BY NAME SELECT * FROM batch_problems;
INSERT INTO new_cases SELECT * FROM batch_cases;

INSERT INTO stored_fields
SELECT
    f.field_id, f.metric, f.raw_unit, f.kind, f.statistic, f.context, u.unit,
    coalesce(u.multiplier, 1), coalesce(u.divisor, 1), if(f.better = 'by unit', u.better, f.better)
FROM (SELECT DISTINCT * FROM batch_fields) AS f
LEFT JOIN batch_units AS u USING (raw_unit)
WHERE f.field_id NOT IN (SELECT field_id FROM stored_fields);

INSERT INTO suppliers
SELECT content_id, min(reading_id)
FROM batch_pieces
ANTI JOIN stored_readings USING (content_id)
ANTI JOIN suppliers USING (content_id)
GROUP BY content_id;

-- A series' id is its case's id combined with 53 bits from its metric and base unit.
-- One field stands for all that say the same of a series, and differ in context or statistic.
CREATE OR REPLACE TEMP TABLE metric_ids AS
SELECT
    field_id,
    CAST(md5_number_lower(metric || chr(10) || coalesce(unit, '')) >> 11 AS BIGINT) AS metric_id,
    min(field_id) OVER (PARTITION BY metric, unit, better) AS typical_field_id
FROM stored_fields
SEMI JOIN batch_fields USING (field_id);

-- DuckDB cannot see how long an Arrow stream is, and would build its hash tables from the samples. Several threads
-- would each leave a part-filled row group, to be rewritten at the end; the other cores are busy reading anyway.
SET VARIABLE threads = current_setting('threads');
SET threads = 1;
SET disabled_optimizers = 'join_order,build_side_probe_side';
INSERT INTO stored_samples
SELECT
    p.content_id, s.row + p.shift, xor(s.case_id, m.metric_id), s.field_id, s.raw_value, nullif(s.line, 0),
    nullif(s.n, 0)
FROM batch_samples AS s
JOIN (SELECT * FROM batch_pieces SEMI JOIN suppliers USING (content_id, reading_id)) AS p USING (piece)
JOIN metric_ids AS m USING (field_id);

INSERT INTO new_pairs
SELECT DISTINCT case_id, typical_field_id, xor(case_id, metric_id)
FROM (SELECT DISTINCT case_id, field_id FROM batch_samples)
JOIN metric_ids USING (field_id);
RESET disabled_optimizers;
SET threads = getvariable('threads');
