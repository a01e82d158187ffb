"""The whole EVM, and nothing else."""
