"""A profile for each SYCL implementation. No other package names a vendor's."""
