"""What tests share: published facts, real processes, a scripted peer and a simulated fleet."""
