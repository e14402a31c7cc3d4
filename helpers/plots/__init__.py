"""The figures of the chapters, one module a topic. Each function draws; the notebook computes."""
