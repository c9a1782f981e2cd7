"""Forms. Those for settings and input are generated from each kind's types."""
