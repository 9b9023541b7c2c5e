-- Adds a load's new series, and notes those on whose direction its files disagree with each other or with earlier ones.
-- No aggregate holds long text, which could not spill to disk.
CREATE OR REPLACE TEMP TABLE new_series AS
SELECT
    series_id, min(case_id) AS case_id, min(field_id) AS field_id, min(better) AS better,
    min(better) <> max(better) AS is_disputed
FROM new_pairs
JOIN stored_fields USING (field_id)
GROUP BY series_id;

INSERT INTO disputed_series
SELECT series_id FROM new_series AS n LEFT JOIN stored_series AS s USING (series_id)
WHERE n.is_disputed OR n.better <> s.better;

UPDATE stored_series AS s SET better = n.better
FROM new_series AS n
WHERE n.series_id = s.series_id AND n.better IS NOT NULL AND n.better IS DISTINCT FROM s.better;

INSERT INTO stored_series
SELECT series_id, c.benchmark, c.params, f.metric, f.unit, n.better
FROM new_series AS n
ANTI JOIN stored_series USING (series_id)
JOIN (SELECT DISTINCT * FROM new_cases) AS c USING (case_id)
JOIN stored_fields AS f USING (field_id);
