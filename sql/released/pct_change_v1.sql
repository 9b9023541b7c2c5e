-- How far a value moved, as a percentage of where it was. 0 to 0 is no change; 0 to anything else has no percentage.
-- parameters: base, new
CASE WHEN new = base THEN 0 ELSE (new - base) / nullif(abs(base), 0) * 100 END
