-- The chance that a standard normal value is at least z from zero, for z of 0 or more. SQL has no erfc, so this
-- is the Chebyshev fit to it from Numerical Recipes, whose relative error is below 1.2e-7 everywhere.
-- parameters: z
least(1, exp(-z * z / 2 - 1.26551223 + (1.00002368 + (0.37409196 + (0.09678418 + (-0.18628806 + (0.27886807
    + (-1.13520398 + (1.48851587 + (-0.82215223 + 0.17087277 / (1 + z / sqrt(8))) / (1 + z / sqrt(8)))
    / (1 + z / sqrt(8))) / (1 + z / sqrt(8))) / (1 + z / sqrt(8))) / (1 + z / sqrt(8))) / (1 + z / sqrt(8)))
    / (1 + z / sqrt(8))) / (1 + z / sqrt(8))) / (1 + z / sqrt(8)))
