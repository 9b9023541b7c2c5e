-- One estimate of the noise from four values in a row; average many. NULL if the first or last is missing.
-- No single spike or step is in both pairs, so neither can inflate it. For normal noise the smaller of two such
-- differences averages 0.66 standard deviations.
-- parameters: a, b, c, d
CASE WHEN a IS NOT NULL AND d IS NOT NULL THEN least(abs(b - a), abs(d - c)) / 66e-2 END
