"""Django's settings for the tests, on a throwaway home. No test ever touches a real installation."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("REVIEWQUEUE_") and name != "REVIEWQUEUE_CACHE"]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ.pop(name, None)
os.environ["REVIEWQUEUE_HOME"] = tempfile.mkdtemp(prefix="reviewqueue-test-")
atexit.register(shutil.rmtree, os.environ["REVIEWQUEUE_HOME"], ignore_errors=True)

from reviewqueue.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]  # noqa: F405
