"""The third style: the core specification, in a checkout of KhronosGroup/SYCL-Docs."""
