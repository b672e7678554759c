"""The Results page, which compares the latency and the energy of the engines."""
