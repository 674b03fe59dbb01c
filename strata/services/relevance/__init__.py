"""What ties an entry to a file, a prompt or a failed command.

The tool hook runs after every step of an agent, and mostly has nothing to say. So `cache_file`, `names`, `ties`,
`evidence` and `failed_commands` import next to nothing, and answer from a cache without opening the store. They only
give keys: what is said of an entry always comes from a snapshot.
"""
