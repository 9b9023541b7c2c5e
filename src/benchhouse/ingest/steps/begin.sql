-- Where one load gathers its rows until it is known what they replace.
CREATE OR REPLACE TEMP TABLE new_files AS
SELECT * EXCLUDE (loaded_at, forced_at), file_id AS replaces FROM stored_files LIMIT 0;
CREATE OR REPLACE TEMP TABLE new_readings AS SELECT * FROM stored_readings LIMIT 0;
CREATE OR REPLACE TEMP TABLE new_problems AS SELECT * FROM stored_problems LIMIT 0;
CREATE OR REPLACE TEMP TABLE new_cases (case_id BIGINT, benchmark VARCHAR, params VARCHAR);
CREATE OR REPLACE TEMP TABLE new_pairs (case_id BIGINT, field_id BIGINT, series_id BIGINT);
CREATE OR REPLACE TEMP TABLE disputed_series (series_id BIGINT);

-- Copies of a file share their samples. This is the reading that supplies them.
CREATE OR REPLACE TEMP TABLE suppliers (content_id BIGINT, reading_id BIGINT);
