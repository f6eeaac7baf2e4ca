"""interrupt.py SIGNAL COMMAND...

Runs a command that starts hanging-llc, and then sends it the signal, unless that
is NONE. Prints how it ended, and fails if any part of hanging-llc outlives it.
"""

import os
import signal
import subprocess
import sys

name, *command = sys.argv[1:]
signal.alarm(120)
signal.signal(signal.SIGINT, signal.default_int_handler)
os.mkfifo("alive")
process = subprocess.Popen(command, stderr=subprocess.STDOUT)
with open("alive") as alive:
    assert alive.readline() == "started\n"
    if name != "NONE":
        process.send_signal(signal.Signals[name])
    status = process.wait()
    alive.read()
os.remove("alive")
print("status", signal.Signals(-status).name if status < 0 else status)
