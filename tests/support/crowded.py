"""`beggar-coordinator`, with units as long as a great crowd would make them."""

from beggar_coordinator.cli import main
from beggar_coordinator.leasing.lengthening import Lengthening

if __name__ == "__main__":
    Lengthening.factor = lambda *_: 50.0
    main()
