"""Payment terms of the example service. Change a number, and run `strata sweep`."""

NET_DAYS = 30
LATE_FEE_PERCENT = 3
