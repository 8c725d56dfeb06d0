"""From the settings of a run to its jobs, and their files."""
