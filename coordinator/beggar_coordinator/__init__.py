"""The `beggar-coordinator` command, for operators."""
