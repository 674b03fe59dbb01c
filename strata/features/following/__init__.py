"""`follow`: read the project's own decision records, rule files and pages where they are."""
