"""Django settings for the tests."""

from reviewqueue.settings import *  # noqa: F403
