"""A fuzzer for the file readers: `python -m tools.fuzz --seconds N [--seed N] [TARGET...]`.

It changes small files of each kind a value, an element or a word at a time, and runs the commands on them.
A finding is anything but a result or a refusal: an exception, a numerical warning, 10 seconds on one file, or
a saved file that does not open again. Each is kept with its traceback, and the exit status is then 1.
"""
