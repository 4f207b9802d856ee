"""The vocabulary in which the interpreter and the runtime describe a program to the rules."""
