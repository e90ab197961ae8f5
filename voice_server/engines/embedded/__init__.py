"""Engines that run in this process. Each runtime is imported only by the module that uses it."""

import os

from voice_server.allocator import share_one_heap

# The runtimes read these once, as they load. OpenMP's threads would otherwise spin for
# milliseconds at each wait, which stalls a reply for seconds when anything else needs a core.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
os.environ.setdefault("KMP_BLOCKTIME", "0")
share_one_heap()
