import sys

from fairseq_amr.cli import main

if __name__ == "__main__":
    sys.exit(main())
