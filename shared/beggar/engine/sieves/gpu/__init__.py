"""What the GPU engines share: each GPU's own process, and the host that paces and checks its launches."""
