"""Scenarios: their model, their JSON form and their links."""
