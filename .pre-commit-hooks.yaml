- id: floppy-lint
  name: floppy lint
  description: Refuses the errors that a commit brings to the memory. It needs floppy on PATH.
  entry: floppy lint --since HEAD
  language: system
  pass_filenames: false
  files: '(\.md|quota\.lock|^\.floppy/.*)$'
