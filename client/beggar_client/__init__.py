"""The `beggar` command, for volunteers and the curious."""
