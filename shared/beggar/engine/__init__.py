"""From seed to deal, and the compiled players."""
