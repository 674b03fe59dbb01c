"""What every feature stands on: the records, the file format, the rules of standing and the store on disk."""
