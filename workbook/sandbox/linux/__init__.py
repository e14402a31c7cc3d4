"""All that is particular to Linux: confinement, the fork server and outside memory readings."""
