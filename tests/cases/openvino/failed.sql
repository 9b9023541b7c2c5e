SELECT benchmark, kind FROM problems WHERE severity = 'error'
