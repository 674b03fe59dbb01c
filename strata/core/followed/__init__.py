"""Entries made from a project's own documents: read in place by `follow`, or copied by `import`."""
