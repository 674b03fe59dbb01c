"""`Store`: one method for each verb. A method only delegates, and imports what it needs when it is called."""
