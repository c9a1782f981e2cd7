"""Files into text with positions."""
