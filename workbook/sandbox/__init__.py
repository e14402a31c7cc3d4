"""Run a student's code in a process of its own, with limits, and exchange plain data with it."""
