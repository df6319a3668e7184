"""Run folders: the stored form of a run."""
