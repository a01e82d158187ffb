"""A run that goes both ways, and what each step of it did."""
