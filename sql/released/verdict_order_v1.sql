-- A verdict's place when the worst come first, from 1.
-- parameters: verdict
list_position(['failed', 'regressed', 'removed', 'changed', 'improved', 'added', 'unchanged'], verdict)
