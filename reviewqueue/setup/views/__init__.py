"""The pages for workflows, notifications, submitting and export."""
