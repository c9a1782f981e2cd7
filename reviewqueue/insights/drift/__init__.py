"""What a week of totals says."""
