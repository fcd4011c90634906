"""Commands that need no coordinator: playing, dealing and searching."""
