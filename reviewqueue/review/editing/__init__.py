"""An output as a form: its fields from the contract, typed text as values, and what the guards say of it."""
