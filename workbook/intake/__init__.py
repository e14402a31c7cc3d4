"""Take submissions in, however they are packed and named, and find the notebook in each."""
