-- How many times better the new value is. NULL without a direction, or unless both values are positive.
-- parameters: better, base, new
CASE WHEN base > 0 AND new > 0 THEN CASE better WHEN 'lower' THEN base / new WHEN 'higher' THEN new / base END END
