"""Runs real agent hosts against a scripted model, and checks what floppy gets through to it.

`.ci/hosts` starts this package. A scenario (`scenarios`) sets floppy up in a scratch project
(`project`, `sandbox`) and has a host (`agents`) play a script (`script`) against the model
(`model`, `protocols`). It then judges the requests that the model received.
"""
