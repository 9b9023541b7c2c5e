-- Whether a side has enough repeats for a test. With under 4 a side, no ordering would be significant.
-- parameters: n
n >= 4
