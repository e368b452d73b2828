"""Finding and running compilers and devices, and the cache. Knows nothing of specs."""
