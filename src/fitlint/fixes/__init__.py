"""Findings to edits. The lineage says what is right; the outline says what may move."""
