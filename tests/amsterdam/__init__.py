"""Amsterdam against ethereumjs, since no release of the executable specification has it."""
