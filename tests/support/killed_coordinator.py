"""`beggar-coordinator`, sent the signal of its first argument just before it puts a draft in place."""

import signal
import sys

from beggar_coordinator.cli import main

NUMBER = int(sys.argv.pop(1))


def kill_on_rename(event, arguments):
    if event == "os.rename" and "/out/" in str(arguments[1]):
        signal.raise_signal(NUMBER)


sys.addaudithook(kill_on_rename)
main()
