import sys
from pathlib import Path

if __name__ == "__main__":
    # The folder above, so that this one is a package, here and in the processes that it starts.
    sys.path[0] = str(Path(__file__).absolute().parents[1])
    from everything.command import main

    main()
