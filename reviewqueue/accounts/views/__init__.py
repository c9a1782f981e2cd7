"""The pages for people, tokens and one's own account."""
