"""The model to files: C++ headers, Python modules, pytest skeletons and SYCL-CTS folders."""
