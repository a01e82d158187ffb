"""What a piece of code offers, told from its bytes alone."""
