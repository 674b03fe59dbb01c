"""What holds, given what the files say: the two clocks, standing, doubt and the checks. Pure."""
