"""What is checked. A scenario is a function that gets a host in a new sandbox.

Starting a host takes seconds and a step of a script takes almost none, so a new check belongs in
an existing session if it can. A new scenario is listed in `hosts.catalogue`.
"""
