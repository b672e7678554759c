"""The parts that all pages share: worker threads, settings and recent readings."""
