"""What client and coordinator say to each other, and how it is signed. See docs/protocol.md."""
