"""The child process that compiles a module. It runs by its path, with none of the user's setup."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(__file__))
    sys.exit(__import__("_native").main(sys.argv))
