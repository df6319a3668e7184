"""`python -m planted` is the `planted` command."""

from planted.cli import main

if __name__ == "__main__":
    main()
