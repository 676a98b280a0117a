"""BLAKE2b without `hashlib`, which has this very one, but also loads OpenSSL: that takes megabytes."""

try:
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

__all__ = ["blake2b"]
