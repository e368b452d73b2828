"""From snippets of SYCL code to what a runner loads."""
