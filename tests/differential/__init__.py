"""Generated programs, run on pyvm and on the executable specification, and compared."""
