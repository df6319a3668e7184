"""What the operating system has counted for this process."""

import sys

if sys.platform == "win32":
    import psutil

    def peak_memory() -> int:
        """The greatest resident size so far, in bytes."""
        return int(psutil.Process().memory_info().peak_wset)

    def preemptions() -> int:
        """How often the process lost its processor. Windows counts waits too."""
        return int(psutil.Process().num_ctx_switches().voluntary)

else:
    import resource

    def peak_memory() -> int:
        """The greatest resident size so far, in bytes."""
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    def preemptions() -> int:
        """How often the process lost its processor to another."""
        return resource.getrusage(resource.RUSAGE_SELF).ru_nivcsw
