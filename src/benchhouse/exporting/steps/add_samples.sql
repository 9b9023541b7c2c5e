-- Copies the samples that the warehouse lacks, and what they refer to.
-- The samples must stream past the hash tables, and threads that wait their turn to insert would hoard them.
SET VARIABLE threads = current_setting('threads');
SET threads = 1;
SET disabled_optimizers = 'join_order,build_side_probe_side';
INSERT INTO stored_samples FROM needed_samples SEMI JOIN arriving_contents USING (content_id);
SET threads = getvariable('threads');

CREATE OR REPLACE TEMP TABLE arriving_pairs AS
SELECT DISTINCT series_id, field_id FROM stored_samples SEMI JOIN arriving_contents USING (content_id);
RESET disabled_optimizers;

INSERT INTO stored_fields
FROM their_fields SEMI JOIN arriving_pairs USING (field_id) ANTI JOIN stored_fields USING (field_id);

CREATE OR REPLACE TEMP TABLE disputed_arrivals AS
SELECT series_id FROM their_series AS n JOIN stored_series AS s USING (series_id) WHERE n.better <> s.better;
UPDATE stored_series AS s SET better = n.better
FROM (FROM their_series SEMI JOIN arriving_pairs USING (series_id)) AS n
WHERE n.series_id = s.series_id AND n.better IS NOT NULL AND n.better IS DISTINCT FROM s.better;
INSERT INTO stored_series
FROM their_series SEMI JOIN arriving_pairs USING (series_id) ANTI JOIN stored_series USING (series_id);
