"""Words that stand for one another. Groups are set apart by commas, and a group goes by its first word."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from strata.core.text.terms import stem

# One may replace the other, and the claim stays the same.
SAME = """
    max maximum limit cap ceiling, min minimum, delete remove erase purge deletion removal, start begin commence,
    end finish, stop halt, require need mandatory compulsory, allow permit, buy purchase, choose select pick,
    show display, send transmit, fetch retrieve, check verify validate verification, fix repair, change modify alter,
    increase raise bump, decrease reduce, big large huge, small tiny, fast quick rapid quickly, faster quicker,
    bigger larger, fail failure, bug defect, approve approval, expire expiry expiration lifetime lifespan,
    deploy deployment, reject refuse decline, retry reattempt, restart reboot, respond response reply, cost price,
    overdue late, issue issuance, deliver delivery, pay payment, own owner ownership, maintain maintainer,
    contain include, employee staff, developer dev, database db, config configuration, repository repo,
    directory folder dir, environment env, application app, document doc documentation,
    authenticate auth authentication, administrator admin, message msg, request req, information info,
    specification spec, parameter param, argument arg, library lib, package pkg, dependency depend dep,
    postgres postgresql, mongo mongodb, javascript js, typescript ts, go golang, cancel cancelled, analyze analysis,
    synchronous sync synchronously, asynchronous async asynchronously, automatic automatically automated auto,
    manual manually, only solely exclusively, identical same, enough sufficient, often frequently,
    might maybe perhaps possibly, probably likely, flaky flakiness, indent indentation, image img, create creator,
    additional extra, entire whole, notify notification, rewrite reimplement
"""
# Near enough for a search, or to tell that a plan takes a known route; not enough to call two claims the same.
ALIKE = """
    store keep save persist hold, increase longer extend enlarge, decrease lower shrink cut smaller shorten,
    lock mutex, switch move swap, start boot startup launch, flaky intermittent, alone only sole,
    add insert introduce, duplicate deduplicate dedupe, search lookup, paginate pagination, money monetary,
    live production prod, assume expect, same unchanged, supplier vendor, several multiple, disable off,
    parallel concurrent concurrently, night nightly
"""


def grouped(groups: str, term_of: Callable[[str], str] = stem) -> dict[str, str]:
    """Each word's term to the term of its group's first word."""
    terms = [[term_of(word) for word in group.split()] for group in groups.split(",")]
    return {term: group[0] for group in terms for term in group}


@cache
def loose_synonyms() -> dict[str, str]:
    """Terms of `SAME` and `ALIKE` to one term for all that are the same or alike."""
    same = grouped(SAME)
    alike = grouped(ALIKE, lambda word: same.get(stem(word), stem(word)))
    return {term: alike.get(first, first) for term, first in same.items()} | alike
