"""Read SYCL extension specs; lint them, generate from them, and check implementations."""
