"""The templates that ship with Strata, installed as `strata.templates`."""
