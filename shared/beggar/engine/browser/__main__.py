"""`python -m beggar.engine.browser FOLDER`"""

import sys
from pathlib import Path

from beggar.engine.browser.modules import compile_missing

compile_missing(Path(sys.argv[1]))
