"""Runs a program abstractly and records its events. It never imports or executes that program."""
