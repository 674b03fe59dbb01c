"""Importing, in two halves.

A reader (`adr`, `agents`, `markdown`, `okf`) turns files into a `Harvest` and knows nothing of the store.
The `engine` compares harvests with the store and drafts one act; it knows nothing of any format.
"""
