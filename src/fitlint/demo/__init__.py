"""`fitlint demo`: the reference pipeline beside its four broken variants."""
