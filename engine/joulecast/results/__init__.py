"""What a run produces, in memory and as a folder."""
