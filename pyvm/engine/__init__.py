"""Speed, and nothing else."""
