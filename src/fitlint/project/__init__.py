"""From paths and settings to a report: everything around the analysis of one file."""
