import sys

from reviewqueue.commands import main

sys.exit(main())
