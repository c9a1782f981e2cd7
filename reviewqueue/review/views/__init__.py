"""Function views. No GET decides anything."""
