"""What the playground teaches from."""
