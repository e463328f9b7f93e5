"""Evidence from a recording: the report, the annotated video, the CSV and the bug report."""
