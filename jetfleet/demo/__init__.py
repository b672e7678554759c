"""A simulated lab: real SSH and the real agent, with imitations of a Jetson's files and tools."""
