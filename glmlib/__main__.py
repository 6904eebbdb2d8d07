"""Let ``python -m glmlib`` stand for the ``glmlib`` command."""

from .cli import main

if __name__ == "__main__":
    main()
