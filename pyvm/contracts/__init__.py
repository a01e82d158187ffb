"""What a contract is: its ABI, its artifacts and its source."""
