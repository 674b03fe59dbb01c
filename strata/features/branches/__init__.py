"""What other branches and worktrees have learnt: their failures and burials, and `adopt`."""
