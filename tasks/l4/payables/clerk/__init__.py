"""The job itself. It reads records, papers and mail, and knows nothing of how they were staged."""
