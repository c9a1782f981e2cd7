#!/usr/bin/env python
"""Django's own commands, against the same database as `reviewqueue`."""

import os
import sys

from django.core.management import execute_from_command_line

from reviewqueue.local.services import connected

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewqueue.settings")
    with connected(database=True):
        execute_from_command_line(sys.argv)
