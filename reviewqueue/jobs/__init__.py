"""Jobs: intake, the state machine, the work and the API."""
