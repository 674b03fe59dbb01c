"""`python -m strata`."""

from strata.cli import program

program()
