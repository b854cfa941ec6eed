"""`python -m bayeslib`, for a system where pip's commands are not on the path."""

import sys

from bayeslib.commands import main

if __name__ == "__main__":
    sys.exit(main())
