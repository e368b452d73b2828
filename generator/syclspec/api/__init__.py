"""One module for each job. `syclspec` itself exports the public names."""
