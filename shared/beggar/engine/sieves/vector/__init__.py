"""The vector engine, which plays a `classic` game in each byte of a SIMD register."""
