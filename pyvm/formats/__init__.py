"""What users paste and store: code, scenarios, links and state tests."""
