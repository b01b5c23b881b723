- id: floppy-lint
  name: floppy lint
  description: Refuses the errors that a commit brings to the memory. It needs floppy on PATH.
  entry: floppy lint --staged
  language: system
  pass_filenames: false
  always_run: true
