"""`python -m fitlint`."""

from fitlint.cli import main

if __name__ == "__main__":
    main()
