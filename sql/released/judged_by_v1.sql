-- What a verdict rests on: a test of the repeats, else the series' run-to-run noise, else the threshold alone.
-- parameters: base, new, p_value, noise_pct
CASE
    WHEN base IS NULL OR new IS NULL THEN NULL
    WHEN p_value IS NOT NULL THEN 'test'
    WHEN noise_pct IS NOT NULL THEN 'noise'
    ELSE 'threshold'
END
