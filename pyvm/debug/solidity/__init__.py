"""A run in terms of its source: functions, statements, variables and stack traces."""
