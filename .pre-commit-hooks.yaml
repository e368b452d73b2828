- id: syclspec-lint
  name: syclspec lint
  description: Find faults in SYCL extension specs. Add `--fix` to `args` for the safe corrections.
  entry: syclspec lint --tracked
  language: python
  # Moving, deleting or editing one file can break a spec that the commit does not touch.
  pass_filenames: false
  always_run: true
