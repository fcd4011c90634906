"""`set_back.py SECONDS MODULE ARGUMENTS`: one of our commands, with its clock that far behind."""

import runpy
import sys
import time

_now, _seconds, _module = time.time, float(sys.argv.pop(1)), sys.argv.pop(1)
time.time = lambda: _now() - _seconds
runpy.run_module(_module, run_name="__main__")
