-- Whether a branch is one that others fall back on for a base: main, master or no branch.
-- parameters: branch
coalesce(branch, 'main') IN ('main', 'master')
