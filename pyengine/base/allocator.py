"""Gives memory that was freed back to the system."""

import ctypes
import sys


def return_free_memory() -> None:
    """glibc keeps freed pages for itself, so each scene's temporaries would add to the process for good.

    It changes no setting, and touches nothing that is in use. Other C libraries need no telling.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)) is not None:
        trim(ctypes.c_size_t(0))
