- id: syclspec-lint
  name: syclspec lint
  description: Find faults in SYCL extension specs. Add `--fix` to `args` for the safe corrections.
  entry: syclspec lint
  language: python
  files: '(?i)(^|/)sycl_[^/]*\.(adoc|asciidoc)$'
  require_serial: true
