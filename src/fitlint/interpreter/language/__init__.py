"""Python itself: statements, expressions, functions, classes, containers and builtins."""
